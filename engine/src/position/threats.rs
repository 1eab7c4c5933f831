//! Which pieces attack which squares. Frozen pieces attack like any other.

use super::Position;
use crate::{Bitboard, Color, Kind, Move, Piece, Square, attacks};

impl Position {
    /// The pieces of `color` that attack `square` when only `occupied` blocks sliders.
    #[inline(always)]
    pub fn attackers(&self, color: Color, square: Square, occupied: Bitboard) -> Bitboard {
        self.step_attackers(color, square) | self.slider_attackers(color, square, occupied)
    }

    #[inline(always)]
    pub(crate) fn step_attackers(&self, color: Color, square: Square) -> Bitboard {
        // A piece attacks a square exactly when the opponent's like piece there would attack it.
        let reverse = |kind| attacks::steps(Piece::new(!color, kind), square);
        let king_movers =
            self.by_kind(Kind::King) | self.by_kind(Kind::Horse) | self.by_kind(Kind::Dragon);
        let attackers = (reverse(Kind::Pawn) & self.by_kind(Kind::Pawn))
            | (reverse(Kind::Knight) & self.by_kind(Kind::Knight))
            | (reverse(Kind::Silver) & self.by_kind(Kind::Silver))
            | (reverse(Kind::Gold) & self.gold_movers())
            | (reverse(Kind::King) & king_movers);
        attackers & self.by_color(color)
    }

    /// The sliders of `color` that would attack `square` on an empty board.
    #[inline(always)]
    pub(crate) fn aimed_sliders(&self, color: Color, square: Square) -> Bitboard {
        let aimed = (attacks::rook_lines(square) & self.rook_movers())
            | (attacks::bishop_lines(square) & self.bishop_movers())
            | (attacks::lance_line(!color, square) & self.by_kind(Kind::Lance));
        aimed & self.by_color(color)
    }

    #[inline(always)]
    pub(crate) fn slider_attackers(
        &self,
        color: Color,
        square: Square,
        occupied: Bitboard,
    ) -> Bitboard {
        let mut attackers = Bitboard::EMPTY;
        for slider in self.aimed_sliders(color, square) {
            if (attacks::between(square, slider) & occupied).is_empty() {
                attackers |= Bitboard::of(slider);
            }
        }
        attackers
    }

    /// The pieces of either side that alone shield `color`'s king from a slider, and the sliders
    /// from which nothing does.
    #[inline(always)]
    pub(crate) fn slider_threats(&self, color: Color) -> (Bitboard, Bitboard) {
        let (mut blockers, mut checkers) = (Bitboard::EMPTY, Bitboard::EMPTY);
        if let Some(king) = self.king(color) {
            for slider in self.aimed_sliders(!color, king) {
                let shield = attacks::between(king, slider) & self.occupied();
                if shield.is_empty() {
                    checkers |= Bitboard::of(slider);
                } else if !shield.has_several() {
                    blockers |= shield;
                }
            }
        }
        (blockers, checkers)
    }

    /// Those of `squares`, all next to `king`, that none of `enemies` attacks.
    #[inline(always)]
    pub(crate) fn safe_steps(
        &self,
        king: Piece,
        at: Square,
        squares: Bitboard,
        enemies: Bitboard,
        occupied: Bitboard,
    ) -> Bitboard {
        let them = !king.color;
        // The king cannot hide behind itself.
        let occupied = occupied.without(Bitboard::of(at));
        let pawns = enemies & self.by_kind(Kind::Pawn);
        let mut safe = squares.without(pawns.forward(them));
        for from in enemies.without(pawns) & attacks::vicinity(at) {
            if let Some(piece) = self.piece_at(from) {
                safe = safe.without(attacks::steps(piece, from));
            }
        }
        for from in enemies & self.rook_movers() {
            if (attacks::rook_lines(from) & safe).any() {
                safe = safe.without(attacks::rook(from, occupied));
            }
        }
        for from in enemies & self.bishop_movers() {
            if (attacks::bishop_lines(from) & safe).any() {
                safe = safe.without(attacks::bishop(from, occupied));
            }
        }
        for from in enemies & self.by_kind(Kind::Lance) {
            if (attacks::lance_line(them, from) & safe).any() {
                safe = safe.without(attacks::lance(them, from, occupied));
            }
        }
        safe
    }

    /// Whether a legal move gives check.
    #[inline(always)]
    pub fn gives_check(&self, mv: Move) -> bool {
        let us = self.side;
        let (Some(king), Some(kind)) = (self.king(!us), self.moved_kind(mv)) else {
            return false;
        };
        let to = mv.to();
        let from = mv.from().map_or(Bitboard::EMPTY, Bitboard::of);
        let occupied = self.occupied().without(from) | Bitboard::of(to);
        let placed = kind.after(mv);
        let slides = attacks::sliding_kinds(us, to, king).has(placed)
            && (attacks::between(to, king) & occupied).is_empty();
        if slides || attacks::steps(Piece::new(us, placed), to).has(king) {
            return true;
        }
        let lines = attacks::rook_lines(king) | attacks::bishop_lines(king);
        (lines & from).any()
            && self
                .slider_attackers(us, king, occupied)
                .without(from)
                .any()
    }

    /// The square on which a pawn of the side to move would give check.
    #[inline(always)]
    pub(crate) fn pawn_check_square(&self) -> Bitboard {
        let them = !self.side;
        self.king(them).map_or(Bitboard::EMPTY, |king| {
            attacks::steps(Piece::new(them, Kind::Pawn), king)
        })
    }

    /// Whether a pawn dropped on `to`, right in front of the enemy king, mates without a freeze.
    pub(crate) fn pawn_drop_mates(&self, to: Square) -> bool {
        let us = self.side;
        let Some(king) = self.king(!us) else {
            return false;
        };
        let occupied = self.occupied() | Bitboard::of(to);
        let capturers = self
            .attackers(!us, to, occupied)
            .without(Bitboard::of(king));
        let stays_safe = |from| {
            self.slider_attackers(us, king, occupied ^ Bitboard::of(from))
                .is_empty()
        };
        if capturers.into_iter().any(stays_safe) {
            return false;
        }
        let steps = attacks::neighbours(king).without(self.by_color(!us));
        self.safe_steps(
            Piece::new(!us, Kind::King),
            king,
            steps,
            self.by_color(us),
            occupied,
        )
        .is_empty()
    }
}
