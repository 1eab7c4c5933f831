//! The squares that each side attacks. The search finds them once for a node, and the network, the
//! prior, exchange evaluation and the mate test all use them.

use super::Position;
use crate::{Bitboard, Color, Kind, Piece, Square, attacks};

/// The squares that one side attacks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    pub(crate) once: Bitboard,
    pub(crate) twice: Bitboard,
    /// With a piece other than the king, a rook or a bishop.
    pub(crate) by_minor: Bitboard,
}

impl Reach {
    #[inline(always)]
    pub(crate) fn add(&mut self, squares: Bitboard) {
        self.twice |= self.once & squares;
        self.once |= squares;
    }
}

/// The reach of the side to move, and of its opponent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Coverage {
    pub(crate) ours: Reach,
    pub(crate) theirs: Reach,
}

/// How many values [`Coverage::contest`] has.
pub(crate) const CONTESTS: usize = 8;

impl Coverage {
    /// Who attacks `square`, in bits: the opponent, the side to move, and that side twice.
    #[inline(always)]
    pub(crate) fn contest(&self, square: Square) -> usize {
        usize::from(self.theirs.once.has(square))
            + 2 * usize::from(self.ours.once.has(square))
            + 4 * usize::from(self.ours.twice.has(square))
    }
}

impl Position {
    #[inline(always)]
    pub(crate) fn coverage(&self) -> Coverage {
        let (sente, gote) = (self.reach(Color::Sente), self.reach(Color::Gote));
        let (ours, theirs) = match self.side {
            Color::Sente => (sente, gote),
            Color::Gote => (gote, sente),
        };
        Coverage { ours, theirs }
    }

    #[inline(always)]
    fn reach(&self, color: Color) -> Reach {
        let (own, occupied) = (self.by_color(color), self.occupied());
        let mut reach = Reach::default();
        // Whole sets of pieces step at once, so that there is no loop to mispredict.
        let ahead = |pieces: Bitboard| pieces.forward(color);
        let (silvers, golds) = (own & self.by_kind(Kind::Silver), own & self.gold_movers());
        let (generals, retreats) = (ahead(silvers | golds), silvers.forward(!color));
        let knights = ahead(ahead(own & self.by_kind(Kind::Knight)));
        reach.add(ahead(own & self.by_kind(Kind::Pawn)) | generals);
        reach.add(golds.forward(!color));
        let mut sideways = Reach::default();
        for pieces in [generals, golds, retreats, knights] {
            sideways.add(pieces);
        }
        reach.twice |= sideways.twice.left() | sideways.twice.right();
        reach.add(sideways.once.left());
        reach.add(sideways.once.right());
        for from in own & self.by_kind(Kind::Lance) {
            reach.add(attacks::lance(color, from, occupied));
        }
        reach.by_minor = reach.once;
        if let Some(king) = self.king(color) {
            reach.add(attacks::neighbours(king));
        }
        let steps = |from| match self.piece_at(from) {
            Some(piece) => attacks::steps(Piece::new(color, piece.kind), from),
            None => Bitboard::EMPTY,
        };
        for from in own & self.rook_movers() {
            reach.add(attacks::rook(from, occupied) | steps(from));
        }
        for from in own & self.bishop_movers() {
            reach.add(attacks::bishop(from, occupied) | steps(from));
        }
        reach
    }
}

#[cfg(test)]
mod tests {
    use crate::{Kind, Position, Square};

    #[test]
    fn coverage_counts_each_square_s_attackers() {
        let rows = include_str!("../../tests/data/freeze-mates.tsv").lines();
        for row in rows.skip(1) {
            let position: Position = row.split('\t').next().unwrap().parse().unwrap();
            let (us, coverage) = (position.side_to_move(), position.coverage());
            let majors =
                position.rook_movers() | position.bishop_movers() | position.by_kind(Kind::King);
            for (color, reach) in [(us, coverage.ours), (!us, coverage.theirs)] {
                for square in Square::all() {
                    let all = position.attackers(color, square, position.occupied());
                    assert_eq!(
                        [reach.once, reach.twice, reach.by_minor].map(|set| set.has(square)),
                        [all.any(), all.has_several(), all.without(majors).any()],
                        "{position} {square}"
                    );
                }
            }
        }
    }
}
