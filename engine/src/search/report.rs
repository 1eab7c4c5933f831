//! What a search has found.

use std::time::Duration;

use super::{Bound, Depth, Score, score};

/// A root move with its score and expected continuation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line<M> {
    /// The score for the side to move at the root.
    pub score: Score,
    /// Exact, unless the search stopped while the move was failing high.
    pub bound: Bound,
    /// The iteration that gave the score; 0 if the search stopped before any did.
    pub depth: Depth,
    /// The moves; never empty.
    pub moves: Vec<M>,
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report<M> {
    /// The best lines, best first. Empty only if the root has no move.
    pub lines: Vec<Line<M>>,
    /// The last iteration that was completed.
    pub depth: Depth,
    /// The farthest ply that a principal variation reached.
    pub selective_depth: usize,
    /// The moves made, over all threads.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// How many table entries in a thousand come from this search.
    pub hash_permille: u32,
}

impl<M: Copy> Report<M> {
    /// The move to play; none if the root has no move.
    pub fn best_move(&self) -> Option<M> {
        self.lines.first()?.moves.first().copied()
    }

    /// The score of the best move.
    pub fn score(&self) -> Option<Score> {
        self.lines.first().map(|line| line.score)
    }

    /// The same report with its moves converted.
    pub fn map<N>(&self, convert: impl Fn(M) -> N) -> Report<N> {
        let line = |line: &Line<M>| Line {
            score: line.score,
            bound: line.bound,
            depth: line.depth,
            moves: line.moves.iter().map(|&mv| convert(mv)).collect(),
        };
        Report {
            lines: self.lines.iter().map(line).collect(),
            depth: self.depth,
            selective_depth: self.selective_depth,
            nodes: self.nodes,
            elapsed: self.elapsed,
            hash_permille: self.hash_permille,
        }
    }

    /// Chooses between the results of two threads.
    pub(super) fn or_deeper_and_better(self, other: Self) -> Self {
        let ([own], [theirs]) = (&self.lines[..], &other.lines[..]) else {
            return self;
        };
        // A thread that has proved a loss knows more than one that has not.
        let trusted =
            score::is_win(theirs.score) || (theirs.depth > own.depth && !score::is_loss(own.score));
        if trusted && theirs.score > own.score {
            other
        } else {
            self
        }
    }
}
