//! How promising each move looks before it is searched. Scores fit sixteen bits.

use super::exchange;
use super::history::{Context, History, Placement};
use crate::eval::material;
use crate::{Bitboard, Kind, Move, Piece, Position, attacks};

const CAPTURE_WEIGHT: i32 = 6;
const CHECK_BONUS: i32 = 3000;
const PROMOTION_WEIGHT: i32 = 10;
/// Per unit of the piece's value, for stepping onto or off a square that a pawn attacks.
const PAWN_THREAT_WEIGHT: i32 = 6;
/// Most drops are aimless, and there are many of them.
const DROP_PENALTY: i32 = 600;
const FREEZE_CHECK_BONUS: i32 = 5000;
const FREEZE_GAIN_WEIGHT: i32 = 4;

/// What scoring needs to know about a node.
pub(super) struct Ordering<'a> {
    pub(super) position: &'a Position,
    pub(super) history: &'a History,
    pub(super) context: Context,
}

impl Ordering<'_> {
    /// The kind that `mv` moves; none if `mv` passes up a promotion that only adds to its moves.
    /// Such moves are searched only at the root and in check.
    #[inline(always)]
    fn worthwhile_mover(&self, mv: Move) -> Option<Kind> {
        let position = self.position;
        let kind = position.moved_kind(mv)?;
        let (Some(from), false) = (mv.from(), mv.promotes() || position.in_check()) else {
            return Some(kind);
        };
        let us = position.side_to_move();
        let declined = match kind {
            Kind::Pawn | Kind::Bishop | Kind::Rook => {
                (Bitboard::promotion_zone(us) & (Bitboard::of(from) | Bitboard::of(mv.to()))).any()
            }
            Kind::Lance => Bitboard::far_ranks::<2>(us).has(mv.to()),
            _ => false,
        };
        (!declined).then_some(kind)
    }

    #[inline(always)]
    pub(super) fn capture(&self, mv: Move) -> Option<i32> {
        let kind = self.worthwhile_mover(mv)?;
        let captured = self.position.piece_at(mv.to())?.kind;
        let history = self
            .history
            .capture(Placement::new(kind.after(mv), mv.to()), captured);
        Some(
            CAPTURE_WEIGHT * exchange::immediate_gain(self.position, mv) - material::on_board(kind)
                + history / 2,
        )
    }

    /// For each kind, the squares from which it checks.
    #[inline(always)]
    fn checking_squares(&self) -> [Bitboard; Kind::COUNT] {
        let them = !self.position.side_to_move();
        let mut squares = [Bitboard::EMPTY; Kind::COUNT];
        if let Some(king) = self.position.king(them) {
            for kind in Kind::ALL {
                squares[kind.index()] = attacks::steps(Piece::new(them, kind), king);
            }
            let rook = attacks::rook(king, self.position.occupied());
            let bishop = attacks::bishop(king, self.position.occupied());
            squares[Kind::Lance.index()] = rook & attacks::lance_line(them, king);
            for (kind, lines) in [
                (Kind::Rook, rook),
                (Kind::Dragon, rook),
                (Kind::Bishop, bishop),
                (Kind::Horse, bishop),
            ] {
                squares[kind.index()] |= lines;
            }
        }
        squares
    }

    /// A scorer of moves that do not capture.
    #[inline(always)]
    pub(super) fn quiets(&self) -> impl Fn(Move) -> Option<i32> {
        let them = !self.position.side_to_move();
        let pawn_attacks = self.position.pieces(them, Kind::Pawn).forward(them);
        let checking = self.checking_squares();
        let history = self.history.quiets(self.context);
        #[inline(always)]
        move |mv| {
            let kind = self.worthwhile_mover(mv)?;
            let (placed, to) = (kind.after(mv), mv.to());
            let stake =
                PAWN_THREAT_WEIGHT * (material::on_board(kind) - material::on_board(Kind::Pawn));
            let mut score = history.get(mv, Placement::new(placed, to));
            score += CHECK_BONUS * i32::from(checking[placed.index()].has(to))
                - stake * i32::from(pawn_attacks.has(to));
            score += match mv.from() {
                Some(from) => {
                    stake * i32::from(pawn_attacks.has(from))
                        + PROMOTION_WEIGHT * (material::on_board(placed) - material::on_board(kind))
                }
                None => -DROP_PENALTY,
            };
            Some(score)
        }
    }

    /// A scorer of moves that carry a freeze: it pays with a check, a capture or a threat.
    #[inline(always)]
    pub(super) fn freezes(&self) -> impl Fn(Move) -> Option<i32> {
        let checking = self.checking_squares();
        let history = self.history.quiets(self.context);
        #[inline(always)]
        move |mv| {
            let kind = self.position.moved_kind(mv)?;
            let (placed, to) = (kind.after(mv), mv.to());
            let placement = Placement::new(placed, to);
            let gain = exchange::immediate_gain(self.position, mv)
                + exchange::threat(self.position, mv, kind) / 2;
            Some(
                self.history.freeze(placement)
                    + history.get(mv, placement) / 4
                    + FREEZE_GAIN_WEIGHT * gain
                    + FREEZE_CHECK_BONUS * i32::from(checking[placed.index()].has(to)),
            )
        }
    }
}
