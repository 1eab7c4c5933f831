//! The network's inputs: which rows a player's view of a position selects.
//!
//! A view is turned so that its player moves up, and mirrored so that its king is on files 1 to 5.

use super::tactics;
use crate::eval::material;
use crate::search::Score;
use crate::{Bitboard, Color, Freezes, Hand, Kind, Piece, Position, Square};

/// The four promoted minor pieces share their rows.
const CLASS: [u8; Kind::COUNT] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8, 8, 9, 10];
pub(super) const CLASSES: usize = 11;
pub(super) const PIECES: usize = 40;
/// A piece within this many files and ranks of the king has a second row, by its offset.
const NEAR_FILES: i8 = 3;
const NEAR_RANKS: i8 = 4;
const NEAR_SQUARES: usize = ((2 * NEAR_FILES + 1) * (2 * NEAR_RANKS + 1)) as usize;
/// Where each kind begins among the 38 pieces that a hand can hold.
const HAND_START: [u8; 8] = [0, 18, 22, 26, 30, 32, 34, 38];
const HAND_SLOTS: usize = 38;
/// A piece in hand has a second row, by the king's rank (i, h, g or further) and wing.
const KING_BUCKETS: usize = 8;
/// Each of a player's first freezes has a row, and being frozen has one more.
const SEEN_FREEZES: u8 = 3;
const FREEZE_SLOTS: usize = SEEN_FREEZES as usize + 1;

/// A row that every view has: the bias.
const CONSTANT: usize = 0;
const ABSOLUTE: usize = CONSTANT + 1;
const NEAR: usize = ABSOLUTE + 2 * CLASSES * Square::COUNT;
const HAND: usize = NEAR + 2 * CLASSES * NEAR_SQUARES;
const HAND_BY_KING: usize = HAND + 2 * HAND_SLOTS;
const FREEZE: usize = HAND_BY_KING + KING_BUCKETS * 2 * HAND_SLOTS;
pub(super) const TACTICS: usize = FREEZE + 2 * FREEZE_SLOTS;
/// How many rows there are.
pub const ROWS: usize = TACTICS + tactics::ROWS;
/// The most rows in one view: two for each piece, the freezes, the frozen state, the bias and
/// the tactics.
pub(super) const MOST_ROWS: usize = 2 * PIECES + 2 * FREEZE_SLOTS + 1 + tactics::MOST_ROWS;

#[inline(always)]
pub(super) fn class(kind: Kind) -> usize {
    CLASS[kind.index()].into()
}

/// All the rows of the mover's view and of the opponent's.
#[inline(always)]
pub fn rows(position: &Position) -> [Rows; 2] {
    let us = position.side_to_move();
    let mut rows = [
        View::new(position, us).all_rows(position),
        View::new(position, !us).all_rows(position),
    ];
    tactics::push_rows(position, &position.coverage(), TACTICS, &mut rows);
    rows
}

/// Something that is either in a position or not.
#[derive(Clone, Copy, Debug)]
pub(super) enum Item {
    OnBoard(Piece, Square),
    /// The piece that makes a hand hold this many of its kind.
    InHand(Piece, u8),
    /// The freeze that makes a player hold this many.
    Freeze(Color, u8),
    Frozen(Color),
}

/// Up to `N` row numbers.
#[derive(Clone, Copy)]
pub struct Rows<const N: usize = MOST_ROWS> {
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
    fn push_if(&mut self, wanted: bool, row: usize) {
        self.rows[usize::from(self.len)] = row as u16;
        self.len += u8::from(wanted);
    }

    /// The row numbers.
    #[inline(always)]
    pub fn as_slice(&self) -> &[u16] {
        &self.rows[..self.len.into()]
    }
}

/// For each player and mirroring, each square's file and rank from 0 as that view has them.
static ORIENTED: [[[[i8; 2]; Square::SLOTS]; 2]; 2] = {
    let mut table = [[[[0; 2]; Square::SLOTS]; 2]; 2];
    let mut index = 0;
    while let Some(square) = Square::from_index(index) {
        let (file, rank) = (square.file() as i8 - 1, square.rank() as i8 - 1);
        (table[0][0][index], table[0][1][index]) = ([file, rank], [8 - file, rank]);
        (table[1][0][index], table[1][1][index]) = ([8 - file, 8 - rank], [file, 8 - rank]);
        index += 1;
    }
    table
};

/// How one player sees the board. It changes only when that player's king moves.
#[derive(Clone, Copy)]
pub(super) struct View {
    color: Color,
    oriented: &'static [[i8; 2]; Square::SLOTS],
    /// Decides all the rest.
    pub(super) king_square: Square,
    /// 2 if it is turned, plus 1 if it is mirrored.
    pub(super) orientation: usize,
    king: [i8; 2],
    bucket: usize,
}

impl View {
    #[inline(always)]
    pub(super) fn new(position: &Position, color: Color) -> Self {
        // A missing king counts as being at home.
        let king = position
            .king(color)
            .unwrap_or(Square::from_bits(4 * 9 + 8).seen_by(color));
        let mirrored = usize::from(ORIENTED[color.index()][0][king.index()][0] > 4);
        let oriented = &ORIENTED[color.index()][mirrored];
        let [file, rank] = oriented[king.index()];
        Self {
            color,
            oriented,
            king_square: king,
            orientation: 2 * color.index() + mirrored,
            king: [file, rank],
            bucket: 2 * (8 - rank).min(3) as usize + usize::from(file > 2),
        }
    }

    #[inline(always)]
    fn side(self, color: Color) -> usize {
        usize::from(color != self.color)
    }

    /// Appends the rows of `item`. The first is the one that does not depend on the king.
    #[inline(always)]
    pub(super) fn push_rows<const N: usize>(self, item: Item, rows: &mut Rows<N>) {
        match item {
            Item::OnBoard(piece, square) => {
                let class = self.side(piece.color) * CLASSES + class(piece.kind);
                let [file, rank] = self.oriented[square.index()];
                rows.push(ABSOLUTE + class * Square::COUNT + (file * 9 + rank) as usize);
                let (across, along) = (file - self.king[0], rank - self.king[1]);
                let offset = (across + NEAR_FILES) as u8 as usize * (2 * NEAR_RANKS + 1) as usize
                    + (along + NEAR_RANKS) as u8 as usize;
                rows.push_if(
                    (across.abs() <= NEAR_FILES) & (along.abs() <= NEAR_RANKS),
                    NEAR + class * NEAR_SQUARES + offset,
                );
            }
            Item::InHand(piece, count) => {
                let slot = self.side(piece.color) * HAND_SLOTS
                    + usize::from(HAND_START[piece.kind.unpromoted().index()] + count - 1);
                rows.push(HAND + slot);
                rows.push(HAND_BY_KING + self.bucket * 2 * HAND_SLOTS + slot);
            }
            Item::Freeze(color, count) => rows.push_if(
                count <= SEEN_FREEZES,
                FREEZE + self.side(color) * FREEZE_SLOTS + usize::from(count),
            ),
            Item::Frozen(color) => rows.push(FREEZE + self.side(color) * FREEZE_SLOTS),
        }
    }

    #[inline(always)]
    pub(super) fn all_rows(self, position: &Position) -> Rows {
        let [added, _] = self.changes_since(&mut Contents::empty(), position);
        added
    }

    /// Brings `seen` up to `position`, and returns the rows that this adds and those that it removes.
    #[inline(always)]
    pub(super) fn changes_since(self, seen: &mut Contents, position: &Position) -> [Rows; 2] {
        let (mut added, mut removed) = (Rows::EMPTY, Rows::EMPTY);
        if !std::mem::replace(&mut seen.constant, true) {
            added.push(CONSTANT);
        }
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
pub(super) struct Contents {
    constant: bool,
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
            constant: false,
            by_kind: [Bitboard::EMPTY; Kind::COUNT],
            sente: Bitboard::EMPTY,
            board: [None; Square::SLOTS],
            hands: [Hand::EMPTY; 2],
            freezes: Freezes::NONE,
            frozen: [0; 2],
        }
    }
}

/// Which set of output weights evaluates `position`.
#[inline(always)]
pub fn output_index(position: &Position) -> usize {
    let (us, freezes) = (position.side_to_move(), position.freezes());
    usize::from(freezes[us] > 0) + 2 * usize::from(freezes[!us] > 0)
}

/// The worth to the side to move of the handicap freezes that have no row.
#[inline(always)]
pub fn unseen_freezes(position: &Position) -> Score {
    let (us, freezes) = (position.side_to_move(), position.freezes());
    material::freezes(freezes[us].max(SEEN_FREEZES))
        - material::freezes(freezes[!us].max(SEEN_FREEZES))
}

/// Direct terms that count material alone, as a start for training.
pub fn material_terms() -> Vec<Score> {
    let view = View::new(&Position::startpos(), Color::Sente);
    let mut terms = vec![0; ROWS];
    for (color, sign) in [(Color::Sente, 1), (Color::Gote, -1)] {
        let mut set = |item, value| {
            let mut rows = Rows::<2>::EMPTY;
            view.push_rows(item, &mut rows);
            terms[usize::from(rows.as_slice()[0])] = sign * value;
        };
        for kind in Kind::ALL {
            Square::all().for_each(|square| {
                set(
                    Item::OnBoard(Piece::new(color, kind), square),
                    material::on_board(kind),
                )
            });
        }
        for kind in Kind::IN_HAND {
            (1..=kind.in_set()).for_each(|count| {
                set(
                    Item::InHand(Piece::new(color, kind), count),
                    material::in_hand(kind),
                )
            });
        }
        (1..=SEEN_FREEZES)
            .for_each(|count| set(Item::Freeze(color, count), material::freeze_cost(count)));
    }
    terms
}
