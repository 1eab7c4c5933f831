//! The mate solver: depth-first proof-number search over checks and evasions.

mod budget;
mod conclude;
mod estimate;
mod expand;
mod keys;
mod line;
mod look_up;
mod node;
mod path;
mod search;
mod stock;
mod table;
mod tries;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use tsurara_engine::search::Control;
use tsurara_engine::{Game, Turn};

pub(crate) use budget::Stopped;
use path::Path;
pub(crate) use search::Search;
use table::Table;
pub(crate) use tries::checks;

/// When a search ends, and what it looks for. The default has no limit and wants the shortest mate.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// The most time to take.
    pub time: Option<Duration>,
    /// The most nodes to visit. Unlike time, it gives the same answer on every machine.
    pub nodes: Option<u64>,
    /// The longest mate to look for.
    pub max_plies: Option<u32>,
    /// Ends the search once another thread sets it.
    pub stop: Option<Arc<AtomicBool>>,
    /// Ends the search once it is stopped: the handle that also stops the playing engine.
    pub control: Option<Control>,
    /// Whether to go on after the first proof.
    pub goal: Goal,
    /// How interpositions count.
    pub interpositions: Interpositions,
}

impl Limits {
    /// These limits with at most `time`.
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// These limits with at most `nodes`.
    #[must_use]
    pub fn with_nodes(mut self, nodes: u64) -> Self {
        self.nodes = Some(nodes);
        self
    }

    /// These limits with mates of at most `plies`.
    #[must_use]
    pub fn with_max_plies(mut self, plies: u32) -> Self {
        self.max_plies = Some(plies);
        self
    }

    /// These limits with a stop flag.
    #[must_use]
    pub fn with_stop(mut self, stop: Arc<AtomicBool>) -> Self {
        self.stop = Some(stop);
        self
    }

    /// These limits with a handle to stop by.
    #[must_use]
    pub fn with_control(mut self, control: Control) -> Self {
        self.control = Some(control);
        self
    }

    /// Whether a stop has been asked for.
    pub fn is_stopped(&self) -> bool {
        self.stop
            .as_ref()
            .is_some_and(|stop| stop.load(Ordering::Relaxed))
            || self.control.as_ref().is_some_and(Control::is_stopped)
    }

    /// These limits with another goal.
    #[must_use]
    pub fn with_goal(mut self, goal: Goal) -> Self {
        self.goal = goal;
        self
    }

    /// These limits with another way of counting interpositions.
    #[must_use]
    pub fn with_interpositions(mut self, interpositions: Interpositions) -> Self {
        self.interpositions = interpositions;
        self
    }
}

/// How far to go once there is a proof.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// Shorten the mate until it is proved shortest or a limit is reached.
    #[default]
    Shortest,
    /// Answer at once.
    FirstProof,
}

/// How pieces dropped between a checking slider and the king count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpositions {
    /// As in a game: every legal one is a defence.
    #[default]
    CountAll,
    /// As composers do: one that the slider takes, to mate as quickly without using the piece,
    /// is no defence. A line may then end where such drops are still legal.
    OmitFutile,
}

/// A forced mate by continuous checks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mate {
    /// Legal turns that end in mate, against the longest defence that the proof knows.
    pub line: Vec<Turn>,
    /// No defence lasts more plies than this. It is at least the length of `line`.
    pub within: u32,
    /// No mate is shorter, and every turn of `line` is best play.
    pub shortest: bool,
}

/// What a search has proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The side to move mates.
    Mate(Mate),
    /// There is no mate by continuous checks, however long.
    NoMate,
    /// There is none within [`Limits::max_plies`].
    NoShortMate,
    /// A limit came first.
    Unknown,
}

/// A verdict and what it cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// What was proved.
    pub verdict: Verdict,
    /// How many moves the search played.
    pub nodes: u64,
    /// How long it took.
    pub time: Duration,
}

/// A mate solver with its memory. Reusing one is cheap, and no answer depends on an earlier one.
pub struct Solver {
    table: Table,
    path: Path,
    path_bytes: usize,
}

impl Solver {
    /// A solver that uses at most `megabytes` MiB, and at least 1. Memory is taken only as a
    /// problem needs it, so a generous limit costs nothing on easy ones.
    pub fn new(megabytes: usize) -> Self {
        /// The shares of the line being searched and of its repetitions, and their caps.
        const PATH_SHARE: (usize, usize) = (8, 32 << 20);
        const REPETITION_SHARE: (usize, usize) = (32, 4 << 20);
        let bytes = megabytes.max(1).saturating_mul(1 << 20);
        let [path, repetitions] =
            [PATH_SHARE, REPETITION_SHARE].map(|(part, cap)| cap.min(bytes / part));
        Self {
            table: Table::new(bytes - path - repetitions),
            path: Path::new(repetitions),
            // A vector may hold twice what it uses.
            path_bytes: path / 2,
        }
    }

    /// Looks for a mate by the side to move at the end of `game`. Earlier positions of the game
    /// count towards repetition.
    pub fn solve(&mut self, game: &Game, limits: &Limits) -> Solution {
        self.solve_reporting(game, limits, |_, _| {})
    }

    /// Like [`Solver::solve`], and calls `on_mate` with each better mate and the nodes so far.
    pub fn solve_reporting(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut on_mate: impl FnMut(&Mate, u64),
    ) -> Solution {
        let start = Instant::now();
        let mut search = Search::new(self, game, limits);
        let verdict = search.solve_reporting(limits.max_plies, limits.goal, &mut on_mate);
        Solution {
            verdict,
            nodes: search.budget.nodes(),
            time: start.elapsed(),
        }
    }
}
