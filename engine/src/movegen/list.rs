//! A list of moves that never allocates.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::Sink;
use crate::{Bitboard, Color, Kind, KindSet, Move, Square};

/// All the drops on one square are written as a single block of this many moves.
const BLOCK: usize = 8;

/// For each set of kinds in hand, their drops with the destination left as 0.
static DROP_BLOCKS: [[u16; BLOCK]; 128] = {
    let mut table = [[0; BLOCK]; 128];
    let mut set = 0;
    while set < table.len() {
        let (mut index, mut filled) = (0, 0);
        while index < Kind::IN_HAND.len() {
            if set >> index & 1 == 1 {
                table[set][filled] = Move::drop(Kind::ALL[index], Square::from_bits(0)).0;
                filled += 1;
            }
            index += 1;
        }
        set += 1;
    }
    table
};

/// The moves of one position. It dereferences to a slice.
#[derive(Clone)]
pub struct MoveList {
    moves: [Move; Self::CAPACITY],
    len: usize,
}

impl MoveList {
    /// The 593 moves of the richest position, and room for one more block of drops.
    pub(crate) const CAPACITY: usize = 608;

    /// An empty list.
    pub const fn new() -> Self {
        Self {
            moves: [Move(0); Self::CAPACITY],
            len: 0,
        }
    }

    /// Empties the list.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Appends `make(square)` for each of `squares`.
    #[inline(always)]
    fn push_each(&mut self, squares: Bitboard, make: impl Fn(Square) -> Move) {
        // A local length stays in a register.
        let mut len = self.len;
        squares.for_each(
            #[inline(always)]
            |to| {
                self.moves[len] = make(to);
                len += 1;
            },
        );
        self.len = len;
    }
}

impl Sink for MoveList {
    #[inline(always)]
    fn steps(&mut self, _: Kind, from: Square, plain: Bitboard, promoting: Bitboard) {
        if promoting.any() {
            self.push_each(promoting, |to| Move::promotion(from, to));
        }
        self.push_each(plain, |to| Move::new(from, to));
    }

    #[inline(always)]
    fn pawns(&mut self, color: Color, plain: Bitboard, promoting: Bitboard) {
        self.push_each(promoting, |to| Move::promotion(to.behind(color), to));
        self.push_each(plain, |to| Move::new(to.behind(color), to));
    }

    #[inline(always)]
    fn drops(&mut self, kinds: KindSet, squares: Bitboard) {
        let block = DROP_BLOCKS[usize::from(kinds.bits()) % DROP_BLOCKS.len()];
        let count = kinds.count() as usize;
        let mut len = self.len;
        squares.for_each(
            #[inline(always)]
            |to| {
                let moves = block.map(
                    #[inline(always)]
                    |bits| Move(bits | to.index() as u16),
                );
                self.moves[len..len + BLOCK].copy_from_slice(&moves);
                len += count;
            },
        );
        self.len = len;
    }
}

impl Default for MoveList {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for MoveList {
    type Target = [Move];

    #[inline(always)]
    fn deref(&self) -> &[Move] {
        &self.moves[..self.len]
    }
}

impl DerefMut for MoveList {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.moves[..self.len]
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = Move;
    type IntoIter = std::iter::Copied<std::slice::Iter<'a, Move>>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter().copied()
    }
}

impl fmt::Debug for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}
