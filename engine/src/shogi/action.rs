//! A move as the search sees it.

use std::num::NonZeroU32;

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

/// A move and its [`Freeze`] in one word, which is quick to copy and to compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Action(NonZeroU32);

const FREEZING: u16 = 1 << 15;
/// The named kind's index plus one lies above the packed move.
const KIND_SHIFT: u32 = 16;
/// Always set, so that `Option<Action>` is a word too.
const PRESENT: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();

impl Action {
    #[inline(always)]
    pub(crate) fn bare(mv: Move) -> Self {
        Self(PRESENT | u32::from(mv.to_bits()))
    }

    #[inline(always)]
    pub(crate) fn freezing(mv: Move) -> Self {
        Self(PRESENT | u32::from(mv.to_bits() | FREEZING))
    }

    #[inline(always)]
    pub(crate) fn mv(self) -> Move {
        Move(self.pack() & !FREEZING)
    }

    #[inline(always)]
    pub(crate) fn freezes(self) -> bool {
        self.pack() & FREEZING != 0
    }

    #[inline(always)]
    pub(crate) fn freeze(self) -> Freeze {
        if !self.freezes() {
            return Freeze::No;
        }
        let index = usize::from((self.0.get() >> KIND_SHIFT) as u8).wrapping_sub(1);
        Kind::from_index(index).map_or(Freeze::Open, Freeze::Named)
    }

    /// The turn to report. Every reported freeze has been named.
    pub(crate) fn turn(self) -> Turn {
        match self.freeze() {
            Freeze::No => self.mv().into(),
            Freeze::Open => self.mv().freezing(Kind::King),
            Freeze::Named(kind) => self.mv().freezing(kind),
        }
    }
}

impl From<Turn> for Action {
    fn from(turn: Turn) -> Self {
        match turn.freeze {
            Some(kind) => Self(Self::freezing(turn.mv).0 | (kind.index() as u32 + 1) << KIND_SHIFT),
            None => Self::bare(turn.mv),
        }
    }
}

impl PackedMove for Action {
    #[inline(always)]
    fn pack(self) -> u16 {
        self.0.get() as u16
    }

    #[inline(always)]
    fn unpack(bits: u16) -> Option<Self> {
        Move::from_bits(bits & !FREEZING).map(|_| Self(PRESENT | u32::from(bits)))
    }
}
