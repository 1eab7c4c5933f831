//! Checking moves, as a filter between the generator and its sink.

use super::Sink;
use crate::{Bitboard, Color, Kind, KindSet, Piece, Position, Square, attacks};

/// Passes on only the moves that check `king`.
pub(super) struct Checks<'a, S> {
    sink: &'a mut S,
    /// The king's owner.
    them: Color,
    king: Square,
    rook_checks: Bitboard,
    bishop_checks: Bitboard,
    /// The mover's pieces that uncover a check by leaving their line.
    discoverers: Bitboard,
}

impl<'a, S: Sink> Checks<'a, S> {
    #[inline(always)]
    pub(super) fn new(position: &Position, king: Square, sink: &'a mut S) -> Self {
        let them = !position.side_to_move();
        Self {
            sink,
            them,
            king,
            rook_checks: attacks::rook(king, position.occupied()),
            bishop_checks: attacks::bishop(king, position.occupied()),
            discoverers: position.slider_threats(them).0 & position.by_color(!them),
        }
    }

    /// The squares of the pieces that might have a check.
    #[inline(always)]
    pub(super) fn origins(&self, position: &Position) -> Bitboard {
        attacks::checking_range(self.king) | self.discoverers | position.sliders()
    }

    /// The squares from which a piece of `kind` checks.
    #[inline(always)]
    fn direct(&self, kind: Kind) -> Bitboard {
        let steps = attacks::steps(Piece::new(self.them, kind), self.king);
        match kind {
            Kind::Lance => self.rook_checks & attacks::lance_line(self.them, self.king),
            Kind::Bishop | Kind::Horse => self.bishop_checks | steps,
            Kind::Rook | Kind::Dragon => self.rook_checks | steps,
            _ => steps,
        }
    }
}

impl<S: Sink> Sink for Checks<'_, S> {
    #[inline(always)]
    fn steps(&mut self, kind: Kind, from: Square, plain: Bitboard, promoting: Bitboard) {
        let uncovering = if self.discoverers.has(from) {
            !attacks::ray(self.king, from)
        } else {
            Bitboard::EMPTY
        };
        let plain = plain & (self.direct(kind) | uncovering);
        let promoting = promoting & (self.direct(kind.promoted().unwrap_or(kind)) | uncovering);
        self.sink.steps(kind, from, plain, promoting);
    }

    #[inline(always)]
    fn pawns(&mut self, color: Color, plain: Bitboard, promoting: Bitboard) {
        // A pawn stays on its file, so it uncovers nothing on the king's own.
        let king_file = Bitboard::file(self.king.file());
        let uncovering = self.discoverers.without(king_file).forward(color);
        let plain = plain & (self.direct(Kind::Pawn) | uncovering);
        self.sink.pawns(
            color,
            plain,
            promoting & (self.direct(Kind::ProPawn) | uncovering),
        );
    }

    #[inline(always)]
    fn drops(&mut self, kinds: KindSet, squares: Bitboard) {
        for kind in kinds.kinds() {
            self.sink
                .drops(KindSet::of(kind), squares & self.direct(kind));
        }
    }
}
