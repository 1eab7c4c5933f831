//! Judging a single turn, with the reason if it is illegal.

use super::Position;
use crate::{Bitboard, Color, Kind, Move, Piece, Square, Turn, UsiTurn, attacks};

/// Why a turn may not be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalTurn {
    /// The origin has no piece of the side to move.
    #[error("the side to move has no piece on {0}")]
    NoPiece(Square),
    /// The kind dropped is not in hand.
    #[error("there is no {0} in hand")]
    NotInHand(Kind),
    /// The destination has the mover's own piece, or any piece for a drop.
    #[error("{0} is occupied")]
    Occupied(Square),
    /// The piece does not move that way, or its path is blocked.
    #[error("the {0} cannot reach {1}")]
    Unreachable(Kind, Square),
    /// The kind never promotes, or the move is outside the promotion zone.
    #[error("the {0} cannot promote on this move")]
    CannotPromote(Kind),
    /// The piece would have no further move.
    #[error("an unpromoted {0} could never move from {1}")]
    DeadPiece(Kind, Square),
    /// 二歩.
    #[error("file {0} already has an unpromoted pawn")]
    DoublePawn(u8),
    /// The mover's king would be in check.
    #[error("it leaves the king in check")]
    KingInCheck,
    /// 打ち歩詰め without a freeze.
    #[error("mate by a pawn drop is illegal without a freeze")]
    PawnDropMate,
    /// The piece's kind is frozen.
    #[error("the {0} is frozen")]
    Frozen(Kind),
    /// A frozen player tried to freeze.
    #[error("a frozen player cannot freeze")]
    CounterFreeze,
    /// The mover's freezes are spent.
    #[error("{0} has no freeze left")]
    NoFreezeLeft(Color),
    /// A `Z` remark names a kind that is not frozen.
    #[error("its remark says that the {0} is frozen, which is untrue")]
    FalseRemark(Kind),
}

impl Piece {
    /// The squares from which this piece could never move.
    #[inline(always)]
    pub(crate) fn dead_squares(self) -> Bitboard {
        match self.kind {
            Kind::Pawn | Kind::Lance => Bitboard::far_ranks::<1>(self.color),
            Kind::Knight => Bitboard::far_ranks::<2>(self.color),
            _ => Bitboard::EMPTY,
        }
    }
}

impl UsiTurn {
    /// The turn, if it is legal in `position` and its remark is true.
    pub fn check(self, position: &Position) -> Result<Turn, IllegalTurn> {
        match self.played_under {
            Some(kind) if position.frozen() != Some(kind) => Err(IllegalTurn::FalseRemark(kind)),
            _ => position.check(self.turn).map(|()| self.turn),
        }
    }
}

impl Position {
    /// Says why `turn` is illegal, if it is.
    pub fn check(&self, turn: Turn) -> Result<(), IllegalTurn> {
        match (self.check_move(turn.mv), turn.freeze) {
            (Ok(()) | Err(IllegalTurn::PawnDropMate), Some(_)) => self.check_freeze(),
            (verdict, _) => verdict,
        }
    }

    fn check_freeze(&self) -> Result<(), IllegalTurn> {
        if self.can_freeze() {
            Ok(())
        } else if self.is_frozen() {
            Err(IllegalTurn::CounterFreeze)
        } else {
            Err(IllegalTurn::NoFreezeLeft(self.side))
        }
    }

    /// Judges `mv` played bare. `PawnDropMate` is reported only if nothing else is wrong.
    #[inline(always)]
    pub(crate) fn check_move(&self, mv: Move) -> Result<(), IllegalTurn> {
        let to = mv.to();
        let kind = match mv.from() {
            Some(from) => self.check_step(from, mv)?,
            None => self.check_drop(mv)?,
        };
        if !mv.promotes() && Piece::new(self.side, kind).dead_squares().has(to) {
            return Err(IllegalTurn::DeadPiece(kind, to));
        }
        if self.frozen() == Some(kind) {
            return Err(IllegalTurn::Frozen(kind));
        }
        if !self.keeps_king_safe(mv) {
            return Err(IllegalTurn::KingInCheck);
        }
        if mv.dropped() == Some(Kind::Pawn)
            && self.pawn_check_square().has(to)
            && self.pawn_drop_mates(to)
        {
            return Err(IllegalTurn::PawnDropMate);
        }
        Ok(())
    }

    #[inline(always)]
    fn check_step(&self, from: Square, mv: Move) -> Result<Kind, IllegalTurn> {
        let to = mv.to();
        let piece = self.piece_at(from).filter(|piece| piece.color == self.side);
        let piece = piece.ok_or(IllegalTurn::NoPiece(from))?;
        if !attacks::of(piece, from, self.occupied()).has(to) {
            return Err(IllegalTurn::Unreachable(piece.kind, to));
        }
        if self.by_color(self.side).has(to) {
            return Err(IllegalTurn::Occupied(to));
        }
        let zone = Bitboard::promotion_zone(self.side);
        if mv.promotes() && (piece.kind.promoted().is_none() || !(zone.has(from) || zone.has(to))) {
            return Err(IllegalTurn::CannotPromote(piece.kind));
        }
        Ok(piece.kind)
    }

    #[inline(always)]
    fn check_drop(&self, mv: Move) -> Result<Kind, IllegalTurn> {
        let (us, to) = (self.side, mv.to());
        let kind = mv.dropped().unwrap_or(Kind::King);
        if self.hand(us).count(kind) == 0 {
            return Err(IllegalTurn::NotInHand(kind));
        }
        if self.piece_at(to).is_some() {
            return Err(IllegalTurn::Occupied(to));
        }
        if kind == Kind::Pawn && !self.pieces(us, Kind::Pawn).open_files().has(to) {
            return Err(IllegalTurn::DoublePawn(to.file()));
        }
        Ok(kind)
    }

    #[inline(always)]
    fn keeps_king_safe(&self, mv: Move) -> bool {
        let Some(king) = self.king(self.side) else {
            return true;
        };
        let to = mv.to();
        match mv.from() {
            Some(from) if from == king => self
                .attackers(!self.side, to, self.occupied() ^ Bitboard::of(king))
                .is_empty(),
            Some(from) if self.pinned().has(from) && !attacks::ray(king, from).has(to) => false,
            _ => self.check_remedies().has(to),
        }
    }

    /// Where a piece other than the king may go as far as checks are concerned.
    #[inline(always)]
    pub(crate) fn check_remedies(&self) -> Bitboard {
        match (self.checkers().first(), self.king(self.side)) {
            (Some(_), _) if self.checkers().has_several() => Bitboard::EMPTY,
            (Some(checker), Some(king)) => attacks::between(king, checker) | self.checkers(),
            _ => Bitboard::ALL,
        }
    }
}
