//! Turning scores into chances.

use crate::Position;
use crate::search::{Score, score};

/// Which of the two games is being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Shogi without freezes.
    Ordinary,
    /// Freeze Shogi.
    Freeze,
}

/// The score at which the expected result is 73%. `tsurara train curve` fits one to self-play.
/// Saved reviews and tactics are judged by them too, so a change needs a migration.
const ORDINARY_SCALE: f64 = 700.0;
const FREEZE_SCALE: f64 = 520.0;

impl Rules {
    /// The game that is played from `position` on.
    pub fn of(position: &Position) -> Self {
        if position.is_ordinary() {
            Self::Ordinary
        } else {
            Self::Freeze
        }
    }

    /// The expected result, from 0 to 1, of the player whose score this is.
    pub fn win_rate(self, value: Score) -> f64 {
        let scale = match self {
            Self::Ordinary => ORDINARY_SCALE,
            Self::Freeze => FREEZE_SCALE,
        };
        if score::is_decided(value) {
            f64::from(value > 0)
        } else {
            1.0 / (1.0 + (-f64::from(value) / scale).exp())
        }
    }
}
