//! A move as the search sees it.

use crate::search::PackedMove;
use crate::{Kind, Move, Turn};

/// Whether a move spends a freeze.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Freeze {
    No,
    /// All fourteen freezes at once: the search names the kind afterwards.
    Open,
    Named(Kind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Action {
    pub(crate) mv: Move,
    pub(crate) freeze: Freeze,
}

const FREEZING_BIT: u16 = 1 << 15;

impl Action {
    #[inline(always)]
    pub(crate) fn bare(mv: Move) -> Self {
        Self {
            mv,
            freeze: Freeze::No,
        }
    }

    #[inline(always)]
    pub(crate) fn freezing(mv: Move) -> Self {
        Self {
            mv,
            freeze: Freeze::Open,
        }
    }

    #[inline(always)]
    pub(crate) fn freezes(self) -> bool {
        self.freeze != Freeze::No
    }

    /// The turn to report. Every reported freeze has been named.
    pub(crate) fn turn(self) -> Turn {
        match self.freeze {
            Freeze::No => self.mv.into(),
            Freeze::Open => self.mv.freezing(Kind::King),
            Freeze::Named(kind) => self.mv.freezing(kind),
        }
    }
}

impl From<Turn> for Action {
    fn from(turn: Turn) -> Self {
        Self {
            mv: turn.mv,
            freeze: turn.freeze.map_or(Freeze::No, Freeze::Named),
        }
    }
}

impl PackedMove for Action {
    #[inline(always)]
    fn pack(self) -> u16 {
        self.mv.to_bits() | if self.freezes() { FREEZING_BIT } else { 0 }
    }

    #[inline(always)]
    fn unpack(bits: u16) -> Option<Self> {
        let mv = Move::from_bits(bits & !FREEZING_BIT)?;
        Some(if bits & FREEZING_BIT == 0 {
            Self::bare(mv)
        } else {
            Self::freezing(mv)
        })
    }
}
