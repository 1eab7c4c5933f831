//! Sets of cells as bitboards, one word a row.
//!
//! The loops are written over whole arrays and inlined, so that they compile to vector
//! instructions in whichever instruction set the caller runs.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use super::grid::{Cell, SIDE};

const ROWS: usize = 32;
const FULL_ROW: u32 = (1 << SIDE) - 1;

/// A set of the board's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Cells([u32; ROWS]);

impl Cells {
    pub(super) const EMPTY: Self = Self([0; ROWS]);
    pub(super) const BOARD: Self = {
        let mut rows = [FULL_ROW; ROWS];
        rows[SIDE] = 0;
        Self(rows)
    };
    /// The cells along the four walls.
    const EDGE: Self = {
        let mut rows = [1 | 1 << (SIDE - 1); ROWS];
        (rows[0], rows[SIDE - 1], rows[SIDE]) = (FULL_ROW, FULL_ROW, 0);
        Self(rows)
    };

    #[inline(always)]
    fn from_rows(row: impl Fn(usize) -> u32) -> Self {
        let mut rows = [0; ROWS];
        for (y, bits) in rows.iter_mut().enumerate() {
            *bits = row(y);
        }
        Self(rows)
    }

    /// The part of the board within `radius` columns and rows of `centre`.
    pub(super) fn around(centre: Cell, radius: i8) -> Self {
        let low = centre.offset((-radius, -radius));
        Self::rectangle(low, centre.offset((radius, radius)))
    }

    /// The part of the board between two corners, inclusive.
    pub(super) fn rectangle(low: Cell, high: Cell) -> Self {
        let before = |x: i8| (1 << x.clamp(0, SIDE as i8)) - 1_u32;
        let columns = before(high.x + 1) & !before(low.x);
        let in_rows = |y| (low.y..=high.y).contains(&(y as i8));
        Self::from_rows(|y| if in_rows(y) { columns } else { 0 }) & Self::BOARD
    }

    /// Whether `cell` is in the set.
    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.y as usize % ROWS] >> (cell.x as u32 % 32) & 1 != 0
    }

    /// `cell` must be on the board.
    #[inline(always)]
    pub(super) fn insert(&mut self, cell: Cell) {
        debug_assert!(cell.is_on_board());
        self.0[cell.y as usize % ROWS] |= 1 << (cell.x as u32 % 32);
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, cell: Cell) {
        self.0[cell.y as usize % ROWS] &= !(1 << (cell.x as u32 % 32));
    }

    /// Flips the cells of `cell`'s row that lie to the right of it.
    #[inline(always)]
    pub(super) fn flip_right_of(&mut self, cell: Cell) {
        self.0[cell.y as usize % ROWS] ^= FULL_ROW & (!1 << (cell.x as u32 % 32));
    }

    /// The number of cells.
    #[inline(always)]
    pub fn len(&self) -> u32 {
        let mut len = 0;
        for &[even, odd] in self.0.as_chunks().0 {
            len += (u64::from(even) | u64::from(odd) << 32).count_ones();
        }
        len
    }

    /// Whether there are no cells.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        let mut any = 0;
        for row in self.0 {
            any |= row;
        }
        any == 0
    }

    /// The cells, row by row from the bottom.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Cell> + use<> {
        let (rows, mut y) = (self.0, 0);
        let mut left = rows[0];
        std::iter::from_fn(move || {
            while left == 0 {
                y += 1;
                left = *rows.get(y)?;
            }
            let x = left.trailing_zeros() as i8;
            left &= left - 1;
            Some(Cell { x, y: y as i8 })
        })
    }

    #[inline(always)]
    fn above(&self) -> Self {
        Self::from_rows(|y| if y > 0 { self.0[y - 1] } else { 0 })
    }

    #[inline(always)]
    fn below(&self) -> Self {
        Self::from_rows(|y| if y + 1 < ROWS { self.0[y + 1] } else { 0 })
    }

    #[inline(always)]
    fn beside(&self) -> Self {
        Self::from_rows(|y| self.0[y] << 1 | self.0[y] >> 1)
    }

    /// The cells that share a side with a cell of the set.
    #[inline(always)]
    pub(super) fn neighbours(&self) -> Self {
        (self.beside() | self.above() | self.below()) & Self::BOARD
    }

    /// The cells of the set that share a side or a corner with a cell outside it or off the board.
    pub(super) fn rim(&self) -> Self {
        let others = Self::BOARD - *self;
        let wide = others | others.beside();
        *self & (wide | wide.above() | wide.below() | Self::EDGE)
    }

    /// The cells outside the set from which no path of side steps leads off the board.
    #[inline(always)]
    pub(super) fn enclosed(&self) -> Self {
        let mut inside = self.hemmed_in();
        let outside = Self::BOARD - *self - inside;
        let mut leak = inside & outside.neighbours();
        while !leak.is_empty() {
            // The carry of an addition runs along a row, and takes the leak with it.
            let runs = Self::from_rows(|y| !inside.0[y].wrapping_add(leak.0[y]) & inside.0[y]);
            leak |= runs;
            inside -= leak;
            leak = inside & leak.neighbours();
        }
        inside
    }

    /// The cells outside the set that have some of it in each of the four directions.
    #[inline(always)]
    fn hemmed_in(&self) -> Self {
        let mut inside = Self::from_rows(|y| {
            let row = self.0[y];
            let mut smeared = row | row >> 1;
            smeared |= smeared >> 2;
            smeared |= smeared >> 4;
            smeared |= smeared >> 8;
            smeared |= smeared >> 16;
            smeared & row.wrapping_neg() & !row
        });
        let (mut under, mut over) = (0, 0);
        for y in 0..ROWS {
            under |= self.0[y];
            inside.0[y] &= under;
            over |= self.0[ROWS - 1 - y];
            inside.0[ROWS - 1 - y] &= over;
        }
        inside
    }
}

/// Folds `value` into `hash`.
pub(super) fn mix(hash: u64, value: u64) -> u64 {
    let product = (hash ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

/// Cells off the board are left out.
impl FromIterator<Cell> for Cells {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        for cell in cells.into_iter().filter(|cell| cell.is_on_board()) {
            set.insert(cell);
        }
        set
    }
}

impl BitAnd for Cells {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_rows(|y| self.0[y] & other.0[y])
    }
}

impl BitOr for Cells {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_rows(|y| self.0[y] | other.0[y])
    }
}

impl Sub for Cells {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_rows(|y| self.0[y] & !other.0[y])
    }
}

impl BitOrAssign for Cells {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl SubAssign for Cells {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::{Cell, Cells};
    use crate::paperio::Direction;

    fn enclosed_one_by_one(walls: &Cells) -> Cells {
        let mut inside = Cells::BOARD - *walls;
        let mut pending: Vec<Cell> = Cells::EDGE.iter().collect();
        while let Some(cell) = pending.pop() {
            if inside.contains(cell) {
                inside.remove(cell);
                pending.extend(Direction::ALL.map(|turn| cell.step(turn)));
            }
        }
        inside
    }

    #[test]
    fn enclosure_agrees_with_a_plain_flood_fill() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for percent in 0..200 {
            let walls = Cells::BOARD.iter();
            let walls: Cells = walls.filter(|_| rng.random_ratio(percent, 300)).collect();
            assert_eq!(walls.enclosed(), enclosed_one_by_one(&walls));
        }
    }

    #[test]
    fn the_rim_includes_inner_corners_and_the_boards_edge() {
        let mut land = Cells::around(Cell { x: 1, y: 1 }, 3);
        land.remove(Cell { x: 4, y: 4 });
        assert_eq!((land.len(), land.rim().len()), (24, 16));
        assert!(land.rim().contains(Cell { x: 3, y: 3 }));
    }
}
