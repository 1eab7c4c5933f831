//! Finds, counts and verifies packings, on the threads of the current rayon pool.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::iter::{IntoParallelIterator, ParallelBridge, ParallelIterator};
use serde::Serialize;
use tsurara_engine::search::{Control, Limits};

use super::beam::Beam;
use super::board::Symmetry;
use super::estimate::Estimator;
use super::items::Items;
use super::meter::Meter;
use super::node::Node;
use super::puzzle::Puzzle;
use super::walk::{self, Visitor};

/// Subtrees differ in size by orders of magnitude, so each thread needs many to end with the rest.
const SUBTREES_PER_THREAD: usize = 128;
/// The capacities of the beams that are tried before a tree is walked in full.
const BEAMS: [usize; 6] = [10_000, 20_000, 40_000, 80_000, 160_000, 320_000];
/// A beam is tried only on a tree with this many nodes for each unit of its capacity, so that
/// beams that fail add little to the cost of the walk.
const NODES_PER_CAPACITY: f64 = 200.0;
const ESTIMATOR_WIDTH: usize = 16;

/// What is known of a puzzle's packings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Found {
    /// No more than were asked for, and all different.
    pub packings: Vec<Puzzle>,
    /// Whether the whole tree was searched, so that there is no other packing.
    pub exhausted: bool,
    /// The placements tried.
    pub nodes: u64,
}

/// Whether a puzzle has exactly one packing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It has no packing.
    None,
    /// It has exactly one.
    Unique,
    /// It has at least two. A mirror image counts as another.
    Several,
    /// The search ended too soon to tell.
    Unknown,
}

impl Found {
    /// What follows from the packings found.
    pub fn verdict(&self) -> Verdict {
        match (self.packings.len(), self.exhausted) {
            (2.., _) => Verdict::Several,
            (_, false) => Verdict::Unknown,
            (1, true) => Verdict::Unique,
            (0, true) => Verdict::None,
        }
    }
}

/// The number of a puzzle's packings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// With turned and flipped copies counted separately.
    pub packings: u64,
    /// With those counted once.
    pub up_to_symmetry: u64,
    /// Whether the whole tree was searched. If not, the counts are lower bounds.
    pub exhausted: bool,
    /// The placements tried.
    pub nodes: u64,
}

impl Puzzle {
    /// Looks for `wanted` packings. Asking for two tells whether there is exactly one.
    /// Of the limits, nodes and time apply.
    pub fn find(&self, wanted: usize, seed: u64, limits: &Limits, control: &Control) -> Found {
        let meter = Meter::new(limits, control);
        let root = Node::root(&self.board, &self.placed(), |_| true);
        let finder = Finder {
            meter: &meter,
            wanted,
            packings: Mutex::default(),
        };
        self.try_beams(&root, &finder, seed);
        let exhausted = self.walk_in_parallel(&root, &meter, &finder);
        let packings = finder
            .packings
            .into_inner()
            .expect("no thread has panicked");
        let complete =
            |rest: &Vec<Items>| self.with(&self.fixed, &[&self.added, &rest[..]].concat());
        Found {
            packings: packings.iter().map(complete).collect(),
            exhausted,
            nodes: meter.nodes(),
        }
    }

    /// Counts every packing. Of the limits, nodes and time apply.
    pub fn count(&self, limits: &Limits, control: &Control) -> Count {
        let meter = Meter::new(limits, control);
        let placed = self.placed();
        let mut symmetries = self.board.symmetries();
        symmetries.retain(|symmetry| placed.iter().all(|&piece| symmetry.apply(piece) == piece));
        let counter = Counter {
            meter: &meter,
            pivot: scarcest_piece(self, &Node::root(&self.board, &placed, |_| true)),
            symmetries,
            packings: AtomicU64::new(0),
            up_to_symmetry: AtomicU64::new(0),
        };
        let root = Node::root(&self.board, &placed, |one| counter.may_be_least(one));
        let exhausted = self.walk_in_parallel(&root, &meter, &counter);
        Count {
            packings: counter.packings.into_inner(),
            up_to_symmetry: counter.up_to_symmetry.into_inner(),
            exhausted,
            nodes: meter.nodes(),
        }
    }

    /// Rounds of ever wider beams, one a thread, which are merged in a fixed order.
    fn try_beams(&self, root: &Node, finder: &Finder, seed: u64) {
        let (top, mut rng) = ((root, Items::EMPTY), ChaCha8Rng::seed_from_u64(seed));
        let tree = Estimator::default().estimate(&self.board, top, ESTIMATOR_WIDTH, &mut rng);
        for (capacity, round) in BEAMS.into_iter().zip(0..) {
            let sweep = |thread: u64| {
                let seed = seed.rotate_left(32) ^ (thread << 8 | round);
                Beam::new(&self.board, capacity, seed).packing(root, finder.meter)
            };
            if finder.is_done() || tree.nodes < NODES_PER_CAPACITY * capacity as f64 {
                return;
            }
            let threads = (0..rayon::current_num_threads() as u64).into_par_iter();
            for packing in threads.filter_map(sweep).collect::<Vec<_>>() {
                finder.keep(&packing);
            }
        }
    }

    /// Returns whether every subtree was walked to its end.
    fn walk_in_parallel<V>(&self, root: &Node, meter: &Meter, mut visitor: V) -> bool
    where
        V: Visitor + Copy + Send + Sync,
    {
        if visitor.progress(0).is_break() {
            return false;
        }
        let subtrees = SUBTREES_PER_THREAD * rayon::current_num_threads();
        let (paths, visited) = walk::split(&self.board, root, subtrees);
        meter.add(visited);
        paths.iter().par_bridge().all(|path| {
            let mut visitor = visitor;
            visitor.progress(0).is_continue()
                && walk::walk(&self.board, root, path, &mut visitor).is_continue()
        })
    }
}

/// The open piece with the fewest placements, as a set that is empty if there is none.
fn scarcest_piece(puzzle: &Puzzle, root: &Node) -> Items {
    let pieces = (root.open & puzzle.board.pieces).to_vec().into_iter();
    let places = |&piece: &usize| {
        root.placements()
            .iter()
            .filter(|it| it.contains(piece))
            .count()
    };
    pieces.min_by_key(places).into_iter().collect()
}

/// Collects different packings.
struct Finder<'a> {
    meter: &'a Meter<'a>,
    wanted: usize,
    packings: Mutex<Vec<Vec<Items>>>,
}

impl Finder<'_> {
    fn keep(&self, placements: &[Items]) {
        let mut packing = placements.to_vec();
        packing.sort_unstable();
        let mut packings = self.packings.lock().expect("no thread has panicked");
        if packings.len() < self.wanted && !packings.contains(&packing) {
            packings.push(packing);
        }
    }

    fn has_enough(&self) -> bool {
        self.packings.lock().expect("no thread has panicked").len() >= self.wanted
    }

    fn is_done(&self) -> bool {
        self.has_enough() || self.meter.is_spent()
    }
}

impl Visitor for &Finder<'_> {
    fn packing(&mut self, placements: &[Items]) -> ControlFlow<()> {
        self.keep(placements);
        walk::go_on_if(!self.has_enough())
    }

    fn progress(&mut self, nodes: u64) -> ControlFlow<()> {
        self.meter.add(nodes);
        walk::go_on_if(!self.is_done())
    }
}

/// Counts each packing that is the least among its images, ordering them by the pivot first.
struct Counter<'a> {
    meter: &'a Meter<'a>,
    /// Those that leave each fixed piece where it is.
    symmetries: Vec<Symmetry>,
    pivot: Items,
    packings: AtomicU64,
    up_to_symmetry: AtomicU64,
}

impl Counter<'_> {
    /// Most of the tree is cut off here: only the least placements of the pivot are tried.
    fn may_be_least(&self, placement: Items) -> bool {
        let mut images = self.symmetries.iter().map(|it| it.apply(placement));
        !placement.meets(self.pivot) || images.all(|image| placement <= image)
    }
}

impl Visitor for &Counter<'_> {
    fn packing(&mut self, placements: &[Items]) -> ControlFlow<()> {
        let image = |symmetry: &Symmetry| {
            let mut image: Vec<Items> = placements.iter().map(|&it| symmetry.apply(it)).collect();
            image.sort_unstable_by_key(|&placement| (!placement.meets(self.pivot), placement));
            image
        };
        let images: Vec<Vec<Items>> = self.symmetries.iter().map(image).collect();
        if images.iter().all(|image| images[0] <= *image) {
            let same = images.iter().filter(|&image| *image == images[0]).count();
            self.packings
                .fetch_add((images.len() / same) as u64, Ordering::Relaxed);
            self.up_to_symmetry.fetch_add(1, Ordering::Relaxed);
        }
        ControlFlow::Continue(())
    }

    fn progress(&mut self, nodes: u64) -> ControlFlow<()> {
        self.meter.add(nodes);
        walk::go_on_if(!self.meter.is_spent())
    }
}
