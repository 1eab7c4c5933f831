//! The input for a freeze whose kind has nothing urgent to do.
//!
//! The row for being frozen hopes for a well-chosen kind, as the search needs of a freeze that it
//! has not named yet. These rows take that hope back from one that bans no capture and no flight.

use super::features::king_or_home;
use crate::position::Coverage;
use crate::{Bitboard, Kind, Piece, Position, attacks};

/// What such a freeze still bans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Idle {
    Nothing,
    /// Moves of pieces that are far from their king.
    Strays,
    /// Moves of the king, or of a piece within two steps of it.
    Defenders,
    Drops,
}

impl Idle {
    pub(super) const COUNT: usize = Self::Drops as usize + 1;

    /// None unless the side to move has a kind frozen that is idle.
    #[inline(always)]
    pub(super) fn of(position: &Position, coverage: &Coverage) -> Option<Self> {
        let (kind, us) = (position.frozen()?, position.side_to_move());
        let (pieces, pawns) = (position.pieces(us, kind), position.by_kind(Kind::Pawn));
        let mut reach = Bitboard::EMPTY;
        for from in pieces {
            reach |= attacks::of(Piece::new(us, kind), from, position.occupied());
        }
        // A guarded pawn is safe from anything but a pawn.
        let (mut prey, mut hunted) = (
            reach & position.by_color(!us),
            pieces & coverage.theirs.once,
        );
        match kind {
            Kind::Pawn => hunted = hunted.without(coverage.ours.once),
            _ => prey = prey.without(pawns & coverage.theirs.once),
        }
        let king = king_or_home(position, us);
        let is_near = (pieces & (attacks::neighbours(king) | attacks::outer_ring(king))).any();
        if (prey | hunted).any() {
            None
        } else if position.hand(us).kinds().has(kind) {
            Some(Self::Drops)
        } else if !reach.without(position.by_color(us)).any() {
            Some(Self::Nothing)
        } else if is_near || kind == Kind::King {
            Some(Self::Defenders)
        } else {
            Some(Self::Strays)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Idle;
    use crate::network::Network;
    use crate::{Game, Kind, Position};

    #[test]
    fn the_built_in_network_gives_little_for_a_freeze_that_bans_nothing() {
        let network = Network::built_in();
        for moves in [
            "7g7f 3c3d 2g2f",
            "2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 3i3h",
            "7g7f 3c3d 6g6f 8c8d 2h6h 7a6b 5i4h 5a4b 4h3h",
        ] {
            let game: Game = format!("startpos z3Z3 moves {moves}z+L").parse().unwrap();
            let frozen = game.position();
            let free = frozen.clone().with_frozen(None);
            let credit = network.evaluate(&free) - network.evaluate(frozen);
            assert!(credit.abs() < 200, "{moves}: {credit}");
        }
    }

    #[test]
    fn a_frozen_kind_is_idle_unless_it_can_capture_or_must_flee() {
        let position: Position = "4k4/9/7g1/6pp1/6P2/7R1/1l7/1B3G3/4K4 b S 1 z1Z1"
            .parse()
            .unwrap();
        for (kind, expected) in [
            (None, None),
            (Some(Kind::Pawn), None),
            (Some(Kind::Bishop), None),
            (Some(Kind::Dragon), Some(Idle::Nothing)),
            (Some(Kind::Rook), Some(Idle::Strays)),
            (Some(Kind::Gold), Some(Idle::Defenders)),
            (Some(Kind::King), Some(Idle::Defenders)),
            (Some(Kind::Silver), Some(Idle::Drops)),
        ] {
            let frozen = position.clone().with_frozen(kind);
            assert_eq!(Idle::of(&frozen, &frozen.coverage()), expected, "{kind:?}");
        }
    }
}
