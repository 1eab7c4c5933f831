//! Pieces in hand.

use std::fmt;

use crate::{Kind, KindSet};

/// The pieces that one player holds, a byte for each kind.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Hand(u64);

const LOW_BITS: u64 = 0x0001_0101_0101_0101;
/// Counts stay below 128, so each byte's top bit is free to catch a carry or a borrow.
const HIGH_BITS: u64 = LOW_BITS << 7;

impl Hand {
    /// No piece.
    pub const EMPTY: Self = Self(0);

    /// The highest count that a hand stores.
    pub const MAX_COUNT: u8 = 127;

    #[inline(always)]
    const fn shift(kind: Kind) -> usize {
        kind.unpromoted().index() * 8
    }

    /// How many of `kind` are held: always 0 for the king and the promoted kinds.
    #[inline(always)]
    pub const fn count(self, kind: Kind) -> u8 {
        if kind.is_promoted() {
            0
        } else {
            (self.0 >> Self::shift(kind)) as u8
        }
    }

    /// This hand with `count` of `kind`, capped at [`Hand::MAX_COUNT`].
    /// A promoted kind counts as its base kind, and the king is ignored.
    #[inline(always)]
    #[must_use]
    pub const fn with(self, kind: Kind, count: u8) -> Self {
        let count = if count > Self::MAX_COUNT {
            Self::MAX_COUNT
        } else {
            count
        };
        let others = self.0 & !(0xff << Self::shift(kind));
        Self((others | (count as u64) << Self::shift(kind)) & (LOW_BITS * 0xff))
    }

    #[inline(always)]
    pub(crate) const fn add(&mut self, kind: Kind) {
        self.0 += 1 << Self::shift(kind);
    }

    #[inline(always)]
    pub(crate) const fn remove(&mut self, kind: Kind) {
        self.0 -= 1 << Self::shift(kind);
    }

    /// Whether nothing is held.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The kinds that are held.
    #[inline(always)]
    pub const fn kinds(self) -> KindSet {
        // Moves bit 8n to bit 56 + n.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let held = ((self.0 + HIGH_BITS - LOW_BITS) & HIGH_BITS) >> 7;
        KindSet::from_bits_retain((held.wrapping_mul(GATHER) >> 56) as u16)
    }

    /// The kinds of which the two hands hold different numbers.
    #[inline(always)]
    pub(crate) const fn differing_kinds(self, other: Self) -> KindSet {
        Self(self.0 ^ other.0).kinds()
    }

    /// Whether this hand has at least as many of every kind as `other`.
    #[inline(always)]
    pub const fn covers(self, other: Self) -> bool {
        ((self.0 | HIGH_BITS) - other.0) & HIGH_BITS == HIGH_BITS
    }

    /// The counts as one number: byte `n` counts the kind with index `n`.
    #[inline(always)]
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

impl fmt::Debug for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map()
            .entries(self.kinds().kinds().map(|kind| (kind, self.count(kind))))
            .finish()
    }
}
