//! The network's inputs: which rows a player's view of a position selects.
//!
//! A view is turned so that its player moves up, and mirrored so that its king is on files 1 to 5.

use super::ban::Idle;
use super::items::{Item, Rows, Viewpoint};
use super::{tactics, threats};
use crate::eval::material;
use crate::search::Score;
use crate::{Color, Kind, Piece, Position, Square};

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
pub(super) const SEEN_FREEZES: u8 = 3;
const FREEZE_SLOTS: usize = SEEN_FREEZES as usize + 1;

/// A row that every view has: the bias.
pub(super) const CONSTANT: usize = 0;
const ABSOLUTE: usize = CONSTANT + 1;
const NEAR: usize = ABSOLUTE + 2 * CLASSES * Square::COUNT;
const HAND: usize = NEAR + 2 * CLASSES * NEAR_SQUARES;
const HAND_BY_KING: usize = HAND + 2 * HAND_SLOTS;
const FREEZE: usize = HAND_BY_KING + KING_BUCKETS * 2 * HAND_SLOTS;
pub(super) const TACTICS: usize = FREEZE + 2 * FREEZE_SLOTS;
pub(super) const THREATS: usize = TACTICS + tactics::ROWS;
pub(super) const IDLE_FREEZE: usize = THREATS + threats::ROWS;
/// How many rows there are.
pub const ROWS: usize = IDLE_FREEZE + 2 * Idle::COUNT;
/// The version of the files of networks and checkpoints.
pub const VERSION: u8 = 3;
/// The most rows that a view keeps up to date: two for each piece, the freezes, the frozen state
/// and the bias.
pub(super) const MOST_KEPT: usize = 2 * PIECES + 2 * FREEZE_SLOTS + 1;

/// All the rows of one view.
pub type ViewRows = Rows<{ MOST_KEPT + tactics::MOST_ROWS }>;

/// How many rows a file of `version` has. Each version appends to those of the one before.
pub fn rows_of_version(version: u8) -> Option<usize> {
    match version {
        1 => Some(THREATS),
        2 => Some(IDLE_FREEZE),
        VERSION => Some(ROWS),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn class(kind: Kind) -> usize {
    CLASS[kind.index()].into()
}

/// All the rows of the mover's view and of the opponent's.
#[inline(always)]
pub fn rows(position: &Position) -> [ViewRows; 2] {
    let us = position.side_to_move();
    let mut rows = [
        View::new(position, us).all_rows(position),
        View::new(position, !us).all_rows(position),
    ];
    tactics::push_rows(position, &position.coverage(), &mut rows);
    rows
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

/// Where `color`'s king is. A missing one counts as being at home.
#[inline(always)]
pub(super) fn king_or_home(position: &Position, color: Color) -> Square {
    (position.king(color)).unwrap_or(Square::from_bits(4 * 9 + 8).seen_by(color))
}

/// How one player sees the board. It changes only when that player's king moves.
#[derive(Clone, Copy)]
pub(crate) struct View {
    color: Color,
    oriented: &'static [[i8; 2]; Square::SLOTS],
    /// Decides all the rest.
    king_square: Square,
    /// 2 if it is turned, plus 1 if it is mirrored.
    pub(super) orientation: usize,
    king: [i8; 2],
    bucket: usize,
}

impl View {
    #[inline(always)]
    pub(super) fn new(position: &Position, color: Color) -> Self {
        let king = king_or_home(position, color);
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

    /// How many files and ranks `square` is from the king.
    #[inline(always)]
    pub(super) fn offset_from_king(self, square: Square) -> [i8; 2] {
        let [file, rank] = self.oriented[square.index()];
        [file - self.king[0], rank - self.king[1]]
    }

    #[inline(always)]
    pub(super) fn all_rows<const N: usize>(self, position: &Position) -> Rows<N> {
        let mut rows = Rows::EMPTY;
        rows.push(CONSTANT);
        (self.item_rows(position).as_slice().iter()).for_each(|&row| rows.push(row.into()));
        rows
    }
}

impl Viewpoint for View {
    #[inline(always)]
    fn anchor(self) -> Square {
        self.king_square
    }

    /// An item's first row is the one that does not depend on the king.
    #[inline(always)]
    fn push_rows<const N: usize>(self, item: Item, rows: &mut Rows<N>) {
        match item {
            Item::OnBoard(piece, square) => {
                let class = self.side(piece.color) * CLASSES + class(piece.kind);
                let [file, rank] = self.oriented[square.index()];
                rows.push(ABSOLUTE + class * Square::COUNT + (file * 9 + rank) as usize);
                let [across, along] = self.offset_from_king(square);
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
