//! A position as a set of items, each of which selects rows of a network's first layer.

use super::features::{MOST_KEPT, SEEN_FREEZES};
use crate::{Bitboard, Color, Freezes, Hand, Kind, Piece, Position, Square};

/// Something that is either in a position or not.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    OnBoard(Piece, Square),
    /// The piece that makes a hand hold this many of its kind.
    InHand(Piece, u8),
    /// The freeze that makes a player hold this many.
    Freeze(Color, u8),
    Frozen(Color),
}

/// Up to `N` row numbers.
#[derive(Clone, Copy)]
pub struct Rows<const N: usize = MOST_KEPT> {
    rows: [u16; N],
    len: u8,
}

impl<const N: usize> Rows<N> {
    pub(super) const EMPTY: Self = Self {
        rows: [0; N],
        len: 0,
    };

    #[inline(always)]
    pub(super) fn push(&mut self, row: usize) {
        self.push_if(true, row);
    }

    /// Without a branch, which would be hard to predict.
    #[inline(always)]
    pub(super) fn push_if(&mut self, wanted: bool, row: usize) {
        self.rows[usize::from(self.len)] = row as u16;
        self.len += u8::from(wanted);
    }

    /// The row numbers.
    #[inline(always)]
    pub fn as_slice(&self) -> &[u16] {
        &self.rows[..self.len.into()]
    }
}

/// How one player's half of a network sees the items.
pub(crate) trait Viewpoint: Copy {
    /// Views of one player with the same anchor give every item the same rows.
    fn anchor(self) -> Square;

    /// Appends the rows of `item`.
    fn push_rows<const N: usize>(self, item: Item, rows: &mut Rows<N>);

    /// The rows of all the items of `position`.
    #[inline(always)]
    fn item_rows(self, position: &Position) -> Rows {
        let [added, _] = self.changes_since(&mut Contents::empty(), position);
        added
    }

    /// Brings `seen` up to `position`, and returns the rows that this adds and those that it removes.
    #[inline(always)]
    fn changes_since(self, seen: &mut Contents, position: &Position) -> [Rows; 2] {
        let (mut added, mut removed) = (Rows::EMPTY, Rows::EMPTY);
        let mut changed =
            std::mem::replace(&mut seen.sente, position.by_color(Color::Sente)) ^ seen.sente;
        for (squares, kind) in seen.by_kind.iter_mut().zip(Kind::ALL) {
            changed |= std::mem::replace(squares, position.by_kind(kind)) ^ *squares;
        }
        for square in changed {
            let now = position.piece_at(square);
            if let Some(piece) = std::mem::replace(&mut seen.board[square.index()], now) {
                self.push_rows(Item::OnBoard(piece, square), &mut removed);
            }
            if let Some(piece) = now {
                self.push_rows(Item::OnBoard(piece, square), &mut added);
            }
        }
        for color in Color::ALL {
            let now = position.hand(color);
            let before = std::mem::replace(&mut seen.hands[color.index()], now);
            for kind in before.differing_kinds(now).kinds() {
                self.push_counts(
                    [before.count(kind), now.count(kind)],
                    |count| Item::InHand(Piece::new(color, kind), count),
                    [&mut added, &mut removed],
                );
            }
            let now = position.freezes()[color].min(SEEN_FREEZES);
            let before = std::mem::replace(&mut seen.freezes[color], now);
            self.push_counts(
                [before, now],
                |count| Item::Freeze(color, count),
                [&mut added, &mut removed],
            );
            let now = u8::from(position.is_frozen() && position.side_to_move() == color);
            let before = std::mem::replace(&mut seen.frozen[color.index()], now);
            self.push_counts(
                [before, now],
                |_| Item::Frozen(color),
                [&mut added, &mut removed],
            );
        }
        [added, removed]
    }

    /// Appends the rows of the items that a count gains or loses in going from `before` to `now`.
    #[inline(always)]
    fn push_counts(
        self,
        [before, now]: [u8; 2],
        item: impl Fn(u8) -> Item,
        [added, removed]: [&mut Rows; 2],
    ) {
        let rows = if now > before { added } else { removed };
        for count in before.min(now)..before.max(now) {
            self.push_rows(item(count + 1), rows);
        }
    }
}

/// The items that a sum of rows holds.
#[derive(Clone)]
pub(crate) struct Contents {
    by_kind: [Bitboard; Kind::COUNT],
    sente: Bitboard,
    board: [Option<Piece>; Square::SLOTS],
    hands: [Hand; 2],
    freezes: Freezes,
    frozen: [u8; 2],
}

impl Contents {
    pub(super) fn empty() -> Self {
        Self {
            by_kind: [Bitboard::EMPTY; Kind::COUNT],
            sente: Bitboard::EMPTY,
            board: [None; Square::SLOTS],
            hands: [Hand::EMPTY; 2],
            freezes: Freezes::NONE,
            frozen: [0; 2],
        }
    }
}
