//! The 81 squares.

use std::fmt;

use crate::Color;

/// A square. Indices run down file 1 (1a is 0, 1i is 8), then file 2, to 9i at 80.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// How many squares there are.
    pub const COUNT: usize = 81;

    /// Tables of this length take a square's index without a bounds check.
    pub(crate) const SLOTS: usize = 128;

    /// The square on `file` and `rank`, both from 1 to 9 as in ７六.
    #[inline(always)]
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if matches!(file, 1..=9) && matches!(rank, 1..=9) {
            Some(Self((file - 1) * 9 + rank - 1))
        } else {
            None
        }
    }

    /// The square with this index.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < Self::COUNT {
            Some(Self(index as u8))
        } else {
            None
        }
    }

    /// The caller knows that `bits` is below 81.
    #[inline(always)]
    pub(crate) const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// Every square, in index order.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// From 0 to 80.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::SLOTS
    }

    /// From 1 to 9, right to left as sente sees the board.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 / 9 + 1
    }

    /// From 1 (a) to 9 (i), top to bottom as sente sees the board.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 % 9 + 1
    }

    /// The square as `color` sees it: unchanged for sente, turned half round for gote.
    #[inline(always)]
    pub const fn seen_by(self, color: Color) -> Self {
        match color {
            Color::Sente => self,
            Color::Gote => Self(Self::COUNT as u8 - 1 - self.0),
        }
    }

    /// The square `files` and `ranks` away, if it is on the board.
    #[inline(always)]
    pub const fn offset(self, files: i8, ranks: i8) -> Option<Self> {
        Self::new(
            self.file().wrapping_add_signed(files),
            self.rank().wrapping_add_signed(ranks),
        )
    }

    /// The square one step behind for `color`. It must be on the board.
    #[inline(always)]
    pub(crate) const fn behind(self, color: Color) -> Self {
        Self(self.0 + 1 - 2 * color.index() as u8)
    }

    /// Reads a USI square such as `7g`.
    pub fn from_usi(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [file, rank] => Self::new(file.wrapping_sub(b'0'), rank.wrapping_sub(b'a' - 1)),
            _ => None,
        }
    }
}

/// Writes the USI spelling, such as `7g`.
impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file(), char::from(b'a' - 1 + self.rank()))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
