//! Scores, from the view of the side to move.

/// An evaluation within ±[`MAX_EVAL`], or a proved result beyond it.
pub type Score = i32;

/// A number of plies left to search. Quiescence runs at 0 and below.
pub type Depth = i32;

/// No line is searched this far from the root.
pub const MAX_PLY: usize = 128;

/// The highest score that is not a proved win.
pub const MAX_EVAL: Score = 30_000;

const WIN: Score = 32_000;

/// Beyond every score.
pub(crate) const INFINITE: Score = WIN + 1;

/// The score of winning `ply` plies from the root.
#[inline(always)]
pub const fn win_in(ply: usize) -> Score {
    WIN - ply as Score
}

/// The score of losing `ply` plies from the root.
#[inline(always)]
pub const fn loss_in(ply: usize) -> Score {
    -win_in(ply)
}

/// Whether `score` is a proved win.
#[inline(always)]
pub const fn is_win(score: Score) -> bool {
    score > MAX_EVAL
}

/// Whether `score` is a proved loss.
#[inline(always)]
pub const fn is_loss(score: Score) -> bool {
    score < -MAX_EVAL
}

/// Whether `score` is a proved win or loss.
#[inline(always)]
pub const fn is_decided(score: Score) -> bool {
    score.abs() > MAX_EVAL
}

/// The plies to the end of a proved game: positive for a win, negative for a loss.
pub const fn mate_plies(score: Score) -> Option<i32> {
    if is_decided(score) {
        Some(score.signum() * (WIN - score.abs()))
    } else {
        None
    }
}

/// What a search that returned a score has shown about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// It is no higher.
    Upper,
    /// It is no lower.
    Lower,
    /// It is the same.
    Exact,
}

impl Bound {
    /// The bound of `score` as returned for the window from `alpha` to `beta`.
    #[inline(always)]
    pub(crate) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        if score >= beta {
            Self::Lower
        } else if score > alpha {
            Self::Exact
        } else {
            Self::Upper
        }
    }
}
