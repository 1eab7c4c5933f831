//! The search for a unique puzzle with as few fixed pieces as possible.
//!
//! It anneals a frame that has one piece fewer than the best unique puzzle so far. Each round,
//! every thread proposes a variation, and the best proposal may replace the frame.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use serde::{Deserialize, Serialize};
use tsurara_engine::search::{Control, Limits};

use super::frame::{self, Frame, Framer};
use super::meter::Meter;
use super::node::Node;
use super::parse::ParseError;
use super::puzzle::Puzzle;

/// In units of a frame's cost: a frame with twice the tree is accepted about one time in three.
const TEMPERATURE: f64 = 0.7;
const STATE_VERSION: u32 = 1;

/// Why a search cannot start or resume.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// There is no packing to start from.
    #[error("the box cannot be packed")]
    NoPacking,
    /// The limits ran out before the first packing was found.
    #[error("stopped before any packing was found")]
    Stopped,
    /// The saved state is not one.
    #[error("not the state of a search")]
    Json(#[from] serde_json::Error),
    /// It was saved in a format that this program does not know.
    #[error("the state has version {0}, and only version {STATE_VERSION} can be read")]
    Version(u32),
    /// One of its grids is damaged.
    #[error("a grid in the state is damaged")]
    Grid(#[from] ParseError),
    /// It belongs to another box.
    #[error("the state is that of a search in another box")]
    OtherBox,
    /// Its puzzles are not what it says they are.
    #[error("the state is damaged: its puzzles do not match their packings")]
    Inconsistent,
}

#[derive(Deserialize)]
struct Version {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    seed: u64,
    rounds: u64,
    best: SavedFrame,
    current: SavedFrame,
}

/// As the rows of two text grids.
#[derive(Serialize, Deserialize)]
struct SavedFrame {
    puzzle: Vec<String>,
    packing: Vec<String>,
}

/// A search in progress. It runs on the threads of the current rayon pool, and is repeatable for
/// one seed and number of threads.
pub struct Minimiser {
    empty: Puzzle,
    root: Node,
    seed: u64,
    rounds: u64,
    /// Proved unique.
    best: Frame,
    current: Frame,
}

impl Minimiser {
    /// Starts from a packing of `start`. Its fixed pieces are only a start, and will be moved.
    pub fn new(
        start: &Puzzle,
        seed: u64,
        limits: &Limits,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let found = start.find(1, seed, limits, control);
        let packing = match found.packings.first() {
            Some(packing) => packing.placed(),
            None if found.exhausted => return Err(SearchError::NoPacking),
            None => return Err(SearchError::Stopped),
        };
        let root = Node::root(&start.board, &[], |_| true);
        let meter = Meter::new(limits, control);
        let mut framer = Framer::new(&start.board, &root, &meter, ChaCha8Rng::seed_from_u64(seed));
        let given = Some(framer.prove(&packing, &start.fixed)).filter(|it| it.proof.is_some());
        let best = given.unwrap_or_else(|| framer.loosen(&packing));
        Ok(Self {
            empty: start.with(&[], &[]),
            root,
            seed,
            rounds: 0,
            current: best.clone(),
            best,
        })
    }

    /// Goes on from what [`Minimiser::save`] gave for the box of `start`. The best puzzle is
    /// proved again, not trusted.
    pub fn resume(start: &Puzzle, saved: &str) -> Result<Self, SearchError> {
        match serde_json::from_str::<Version>(saved)?.version {
            STATE_VERSION => {}
            other => return Err(SearchError::Version(other)),
        }
        let state: State = serde_json::from_str(saved)?;
        let (empty, root) = (
            start.with(&[], &[]),
            Node::root(&start.board, &[], |_| true),
        );
        let (limits, control) = (Limits::default(), Control::new());
        let meter = Meter::new(&limits, &control);
        let rng = ChaCha8Rng::seed_from_u64(state.seed);
        let mut framer = Framer::new(&start.board, &root, &meter, rng);
        let best = state.best.load(&empty, &mut framer)?;
        let current = state.current.load(&empty, &mut framer)?;
        if best.proof.is_none() || current.fixed.len() > best.fixed.len() {
            return Err(SearchError::Inconsistent);
        }
        Ok(Self {
            empty,
            root,
            seed: state.seed,
            rounds: state.rounds,
            best,
            current,
        })
    }

    /// The search's state, as JSON.
    pub fn save(&self) -> String {
        let rows = |pieces| {
            let grid = self.empty.with(pieces, &[]).to_string();
            grid.lines().map(str::to_owned).collect()
        };
        let [best, current] = [&self.best, &self.current].map(|frame| SavedFrame {
            puzzle: rows(&frame.fixed),
            packing: rows(&frame.packing),
        });
        let state = State {
            version: STATE_VERSION,
            seed: self.seed,
            rounds: self.rounds,
            best,
            current,
        };
        serde_json::to_string_pretty(&state).expect("the state has only string keys") + "\n"
    }

    /// The unique puzzle with the fewest fixed pieces so far.
    pub fn puzzle(&self) -> Puzzle {
        self.empty.with(&self.best.fixed, &[])
    }

    /// Its one packing.
    pub fn packing(&self) -> Puzzle {
        self.empty.with(&self.best.fixed, &self.best.packing)
    }

    /// The rounds played, before any resumption too.
    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// How open the puzzle that is being worked on still is: roughly, its tree's nodes times its
    /// packings. Unique puzzles turn up below a million.
    pub fn difficulty(&self) -> f64 {
        self.current.cost.exp()
    }

    /// Searches until a unique puzzle has at most `goal` fixed pieces, or the nodes or the time
    /// run out. `on_round` sees the search after each round.
    pub fn run(
        &mut self,
        goal: usize,
        limits: &Limits,
        control: &Control,
        mut on_round: impl FnMut(&Self),
    ) {
        let meter = Meter::new(limits, control);
        while self.best.fixed.len() > goal && !meter.is_spent() && !self.is_optimal() {
            self.round(&meter);
            on_round(self);
        }
    }

    /// With no piece fixed there is only one frame, and it has been tried.
    fn is_optimal(&self) -> bool {
        self.current.fixed.is_empty()
    }

    fn round(&mut self, meter: &Meter) {
        self.rounds += 1;
        let rng = |thread: u64| {
            let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream(self.rounds << 16 | thread);
            rng
        };
        let must_shrink = self.current.fixed.len() == self.best.fixed.len();
        let propose = |thread| {
            let mut framer = Framer::new(&self.empty.board, &self.root, meter, rng(thread));
            if must_shrink {
                Some(framer.shrink(&self.best))
            } else {
                framer.vary(&self.current)
            }
        };
        let threads = (1..=rayon::current_num_threads() as u64).into_par_iter();
        let proposals: Vec<Frame> = threads.filter_map(propose).collect();
        let rank = |frame: &Frame| {
            if frame.proof.is_some() {
                f64::MIN
            } else {
                frame.cost
            }
        };
        let Some(proposal) = proposals
            .into_iter()
            .min_by(|a, b| rank(a).total_cmp(&rank(b)))
        else {
            return;
        };
        let leeway = -TEMPERATURE * rng(0).random::<f64>().ln();
        if proposal.proof.is_some() {
            self.best = proposal.clone();
        }
        if must_shrink || rank(&proposal) < self.current.cost + leeway {
            self.current = proposal;
        }
    }
}

impl SavedFrame {
    fn load(&self, empty: &Puzzle, framer: &mut Framer) -> Result<Frame, SearchError> {
        let pieces = |rows: &[String]| {
            let puzzle: Puzzle = rows.join("\n").parse()?;
            if puzzle.with(&[], &[]).to_string() != empty.to_string() {
                return Err(SearchError::OtherBox);
            }
            Ok(puzzle.fixed)
        };
        let (fixed, packing) = (pieces(&self.puzzle)?, pieces(&self.packing)?);
        if packing.len() != empty.pieces() || !frame::fits(&fixed, &packing) {
            return Err(SearchError::Inconsistent);
        }
        Ok(framer.prove(&packing, &fixed))
    }
}
