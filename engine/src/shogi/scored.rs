//! A list of moves with scores, from which the best is taken one at a time.

use std::ops::{Deref, DerefMut, Range};

use crate::{Bitboard, Move, MoveList, Square};

/// Up to this length a list is too short for vector code to pay.
const SHORT: usize = 8;

/// A move in the low half and its score in the high half, so that the best is the greatest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Scored(i32);

impl Scored {
    /// Below every real score: a capture put off until after the quiet moves.
    pub(super) const DEFERRED: i32 = i16::MIN as i32;
    pub(super) const HIGHEST: i32 = i16::MAX as i32;

    /// `score` must fit sixteen bits.
    #[inline(always)]
    pub(super) fn new(mv: Move, score: i32) -> Self {
        Self(score << 16 | i32::from(mv.to_bits()))
    }

    #[inline(always)]
    fn clamped(mv: Move, score: i32) -> Self {
        Self::new(mv, score.clamp(Self::DEFERRED + 1, Self::HIGHEST))
    }

    #[inline(always)]
    pub(super) fn score(self) -> i32 {
        self.0 >> 16
    }

    #[inline(always)]
    pub(super) fn mv(self) -> Move {
        Move(self.0 as u16)
    }
}

pub(super) struct ScoredList {
    entries: [Scored; MoveList::CAPACITY],
    len: usize,
}

impl ScoredList {
    pub(super) fn new() -> Self {
        Self {
            entries: [Scored(0); MoveList::CAPACITY],
            len: 0,
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(super) fn push(&mut self, mv: Move, score: i32) {
        self.entries[self.len] = Scored::clamped(mv, score);
        self.len += 1;
    }

    /// Appends `base`, whose destination is the first square, redirected to each of `squares`.
    #[inline(always)]
    pub(super) fn push_each(
        &mut self,
        base: Move,
        squares: Bitboard,
        score: impl Fn(Square) -> i32,
    ) {
        let mut len = self.len;
        for to in squares {
            self.entries[len] = Scored::clamped(Move(base.0 | to.index() as u16), score(to));
            len += 1;
        }
        self.len = len;
    }

    #[inline(always)]
    pub(super) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Of the entries from `start` on, keeps those whose moves are `wanted`.
    #[inline(always)]
    pub(super) fn retain(&mut self, start: usize, wanted: impl Fn(Move) -> bool) {
        let mut len = start;
        for index in start..self.len {
            let entry = self.entries[index];
            self.entries[len] = entry;
            len += usize::from(wanted(entry.mv()));
        }
        self.len = len;
    }

    /// Swaps the best entry of `range` to its front, and returns its move.
    #[inline(always)]
    pub(super) fn promote_best(&mut self, range: Range<usize>) -> Option<Move> {
        let entries = self.entries.get_mut(range)?;
        let first = *entries.first()?;
        if entries.len() <= SHORT {
            let mut best = 0;
            for index in 1..entries.len() {
                best = if entries[index].0 > entries[best].0 {
                    index
                } else {
                    best
                };
            }
            entries.swap(0, best);
            return Some(entries[0].mv());
        }
        // Two plain passes vectorise; tracking the index in one does not.
        let best = Scored(
            entries
                .iter()
                .fold(i32::MIN, |best, entry| best.max(entry.0)),
        );
        if best != first {
            let difference = best.0 ^ first.0;
            for entry in entries.iter_mut() {
                entry.0 ^= difference * i32::from(*entry == best);
            }
            entries[0] = best;
        }
        Some(best.mv())
    }
}

impl Deref for ScoredList {
    type Target = [Scored];

    #[inline(always)]
    fn deref(&self) -> &[Scored] {
        &self.entries[..self.len]
    }
}

impl DerefMut for ScoredList {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Scored] {
        &mut self.entries[..self.len]
    }
}
