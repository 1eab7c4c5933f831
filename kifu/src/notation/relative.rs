//! The words that tell apart pieces of one kind that reach the same square: 左右直 and 上引寄.

use std::cmp::Ordering;
use std::fmt;

use tsurara_engine::{Bitboard, Color, Kind, Piece, Position, Square, attacks};

use super::scan;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Straight,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Motion {
    Up,
    Across,
    Down,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Relative {
    pub(crate) side: Option<Side>,
    pub(crate) motion: Option<Motion>,
}

/// The mover's pieces of `kind` that reach `to`, pinned or not.
pub(crate) fn candidates(position: &Position, kind: Kind, to: Square) -> Bitboard {
    let us = position.side_to_move();
    attacks::of(Piece::new(!us, kind), to, position.occupied()) & position.pieces(us, kind)
}

/// Where `from` lies beside `other`, as `color` sees it.
fn side(color: Color, from: Square, other: Square) -> Side {
    match from.seen_by(color).file().cmp(&other.seen_by(color).file()) {
        Ordering::Greater => Side::Left,
        Ordering::Equal => Side::Straight,
        Ordering::Less => Side::Right,
    }
}

fn motion(color: Color, from: Square, to: Square) -> Motion {
    match from.seen_by(color).rank().cmp(&to.seen_by(color).rank()) {
        Ordering::Greater => Motion::Up,
        Ordering::Equal => Motion::Across,
        Ordering::Less => Motion::Down,
    }
}

/// For these 左 and 右 compare the two pieces, and not a piece with its destination.
fn compares_pieces(kind: Kind) -> bool {
    matches!(kind, Kind::Horse | Kind::Dragon)
}

impl Relative {
    /// The fewest words that single out the piece on `from`, by the Japan Shogi Association's rules.
    pub(crate) fn of(position: &Position, kind: Kind, from: Square, to: Square) -> Self {
        let us = position.side_to_move();
        let rivals = candidates(position, kind, to).without(Bitboard::of(from));
        let Some(rival) = rivals.first() else {
            return Self::default();
        };
        let (our_side, our_motion) = (side(us, from, to), motion(us, from, to));
        let (side, motion) = if rivals
            .into_iter()
            .all(|rival| motion(us, rival, to) != our_motion)
        {
            (None, Some(our_motion))
        } else if compares_pieces(kind) {
            (Some(side(us, from, rival)), None)
        } else {
            let shared = rivals
                .into_iter()
                .any(|rival| side(us, rival, to) == our_side);
            (
                Some(our_side),
                (shared && our_side != Side::Straight).then_some(our_motion),
            )
        };
        Self { side, motion }
    }

    /// Takes the words off the front of `text`, in either order.
    #[inline]
    pub(crate) fn take(text: &mut &str) -> Self {
        let side = |c| match c {
            '左' => Some(Side::Left),
            '直' => Some(Side::Straight),
            '右' => Some(Side::Right),
            _ => None,
        };
        let motion = |c| match c {
            '上' | '行' | '入' => Some(Motion::Up),
            '寄' => Some(Motion::Across),
            '引' | '下' => Some(Motion::Down),
            _ => None,
        };
        let first = scan::symbol(text, side);
        let motion = scan::symbol(text, motion);
        let side = first.or_else(|| motion.and_then(|_| scan::symbol(text, side)));
        Self { side, motion }
    }

    /// The candidates that these words describe.
    pub(crate) fn select(self, position: &Position, kind: Kind, to: Square) -> Vec<Square> {
        let us = position.side_to_move();
        let mut squares: Vec<_> = candidates(position, kind, to).into_iter().collect();
        // 角行 is also the bishop's full name.
        if kind != Kind::Bishop || squares.len() > 1 {
            squares.retain(|&from| self.motion.is_none_or(|word| word == motion(us, from, to)));
        }
        let Some(word) = self.side else {
            return squares;
        };
        let on_that_side = |&from: &Square| side(us, from, to) == word;
        if word == Side::Straight {
            squares.retain(|from| on_that_side(from) && motion(us, *from, to) == Motion::Up);
        } else if !compares_pieces(kind) && squares.iter().any(on_that_side) {
            squares.retain(on_that_side);
        } else {
            let all = squares.clone();
            squares.retain(|&from| all.iter().all(|&other| side(us, other, from) != word));
        }
        squares
    }
}

impl fmt::Display for Relative {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = self
            .side
            .map_or("", |side| ["左", "直", "右"][side as usize]);
        let motion = self
            .motion
            .map_or("", |motion| ["上", "寄", "引"][motion as usize]);
        write!(f, "{side}{motion}")
    }
}
