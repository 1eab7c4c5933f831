//! A box with some pieces fixed in it.

use std::sync::Arc;

use super::board::Board;
use super::items::Items;
use super::shape::Square;

/// A box and the pieces that are fixed in it. With every piece fixed, it is a packing.
///
/// It is parsed from, and displays as, a text grid.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(super) board: Arc<Board>,
    pub(super) fixed: Vec<Items>,
    /// The pieces that a solver has added.
    pub(super) added: Vec<Items>,
}

impl Puzzle {
    /// The empty box of GPCC 2008: 19 by 11, and one more square on the middle of the top side.
    pub fn hexomino_box() -> Self {
        let mut squares = rectangle(19, 11);
        squares.push((9, -1));
        Self::empty(&squares).expect("the box has the area of the 35 hexominoes")
    }

    pub(super) fn empty(squares: &[Square]) -> Option<Self> {
        Some(Self {
            board: Arc::new(Board::new(squares)?),
            fixed: Vec::new(),
            added: Vec::new(),
        })
    }

    /// The number of fixed pieces.
    pub fn fixed_pieces(&self) -> usize {
        self.fixed.len()
    }

    /// The number of pieces in the whole set.
    pub fn pieces(&self) -> usize {
        self.board.shapes.len()
    }

    /// The same box with other pieces in it. Those in both lists count as fixed.
    pub(super) fn with(&self, fixed: &[Items], added: &[Items]) -> Self {
        let in_reading_order = |mut pieces: Vec<Items>| {
            let first = |piece| {
                self.board
                    .squares_of(piece)
                    .iter()
                    .map(|&(x, y)| (y, x))
                    .min()
            };
            pieces.sort_by_cached_key(|&piece| first(piece));
            pieces
        };
        let added = added.iter().copied().filter(|piece| !fixed.contains(piece));
        Self {
            board: Arc::clone(&self.board),
            fixed: in_reading_order(fixed.to_vec()),
            added: in_reading_order(added.collect()),
        }
    }

    /// Every piece that is in the box.
    pub(super) fn placed(&self) -> Vec<Items> {
        [&self.fixed[..], &self.added[..]].concat()
    }
}

pub(super) fn rectangle(width: i32, height: i32) -> Vec<Square> {
    let column = |x| (0..height).map(move |y| (x, y));
    (0..width).flat_map(column).collect()
}
