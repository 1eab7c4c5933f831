//! Static exchange evaluation: what a move wins or loses on its own square.

use super::Action;
use crate::eval::material;
use crate::position::Coverage;
use crate::search::Score;
use crate::{Bitboard, Kind, Move, Position, cpu};

/// The order in which pieces join an exchange. Gold stands for all that move like it.
const CHEAPEST_FIRST: [Kind; 9] = [
    Kind::Pawn,
    Kind::Lance,
    Kind::Knight,
    Kind::Silver,
    Kind::Gold,
    Kind::Bishop,
    Kind::Horse,
    Kind::Rook,
    Kind::Dragon,
];

/// The material that `mv` takes or gains by promoting, before any reply.
#[inline(always)]
pub(super) fn immediate_gain(position: &Position, mv: Move) -> Score {
    let captured = position
        .piece_at(mv.to())
        .map_or(0, |piece| material::capture(piece.kind));
    match position.moved_kind(mv) {
        Some(kind) if mv.promotes() => {
            captured + material::on_board(kind.after(mv)) - material::on_board(kind)
        }
        _ => captured,
    }
}

/// Whether `action` gains at least `threshold` once both sides have captured as long as it pays.
///
/// A freeze bars the kind of the cheapest first recapture; its cost is not counted. Freezes later
/// in the exchange are separate moves to the search, with exchanges of their own.
#[inline(always)]
pub(super) fn gains(
    position: &Position,
    coverage: &Coverage,
    action: Action,
    threshold: Score,
) -> bool {
    let mv = action.mv();
    let surplus = immediate_gain(position, mv) - threshold;
    let at_risk = position
        .moved_kind(mv)
        .map_or(0, |kind| material::capture(kind.after(mv)));
    // A slider that the move uncovers already attacks its origin.
    let (to, from) = (
        Bitboard::of(mv.to()),
        mv.from().map_or(Bitboard::EMPTY, Bitboard::of),
    );
    if surplus < 0 || surplus >= at_risk || (coverage.theirs.once & (from | to)).is_empty() {
        return surplus >= 0;
    }
    // Most losing moves are unguarded drops.
    if from.is_empty() && !action.freezes() && (coverage.ours.once & to).is_empty() {
        return false;
    }
    cpu::fast(
        #[inline(always)]
        || holds(position, action, surplus, at_risk),
    )
}

/// Plays out the exchange, in which the mover can afford to lose `surplus`.
#[inline(always)]
fn holds(position: &Position, action: Action, mut surplus: Score, mut at_risk: Score) -> bool {
    let (mover, to) = (position.side_to_move(), action.mv().to());
    let mut occupied = position
        .occupied()
        .without(action.mv().from().map_or(Bitboard::EMPTY, Bitboard::of));
    let mut side = !mover;
    let mut barring = action.freezes();
    loop {
        let mut attackers = position.attackers(side, to, occupied) & occupied;
        if std::mem::take(&mut barring) {
            let cheapest = cheapest(position, attackers)
                .first()
                .and_then(|from| position.piece_at(from));
            attackers = attackers
                .without(position.by_kind(cheapest.map_or(Kind::King, |piece| piece.kind)));
        }
        let Some(from) = cheapest(position, attackers).first() else {
            return side != mover;
        };
        let kind = position
            .piece_at(from)
            .map_or(Kind::King, |piece| piece.kind);
        occupied ^= Bitboard::of(from);
        if kind == Kind::King {
            let guarded = (position.attackers(!side, to, occupied) & occupied).any();
            return (side == mover) != guarded;
        }
        // The side that has just captured must be ahead if it stops here, or it has lost the exchange.
        surplus = at_risk - surplus - 1;
        at_risk = material::capture(kind);
        if surplus >= at_risk {
            return side == mover;
        }
        if surplus < 0 {
            return side != mover;
        }
        side = !side;
    }
}

#[inline(always)]
fn cheapest(position: &Position, attackers: Bitboard) -> Bitboard {
    if attackers.has_several() {
        for kind in CHEAPEST_FIRST {
            let pieces = if kind == Kind::Gold {
                position.gold_movers()
            } else {
                position.by_kind(kind)
            };
            if (pieces & attackers).any() {
                return pieces & attackers;
            }
        }
    }
    attackers
}

#[cfg(test)]
mod tests {
    use super::{Action, Kind, Position, gains, material::capture};
    use crate::UsiTurn;

    fn assert_worth(sfen: &str, turn: &str, expected: i32) {
        let position: Position = sfen.parse().unwrap();
        let action = Action::from(turn.parse::<UsiTurn>().unwrap().turn);
        assert!(
            gains(&position, &position.coverage(), action, expected),
            "{turn} is worth less"
        );
        assert!(
            !gains(&position, &position.coverage(), action, expected + 1),
            "{turn} is worth more"
        );
    }

    #[test]
    fn a_freeze_bars_one_kind_of_recapture() {
        let (one_guard, two_kinds) = (
            "k8/9/9/4g4/4s4/9/9/9/K3R4 b - 1",
            "k8/9/9/3sg4/4s4/9/9/9/K3R4 b - 1",
        );
        let lost_rook = capture(Kind::Silver) - capture(Kind::Rook);
        assert_worth(one_guard, "5i5e", lost_rook);
        assert_worth(one_guard, "5i5ezG", capture(Kind::Silver));
        assert_worth(two_kinds, "5i5ezG", lost_rook);
    }

    #[test]
    fn a_piece_behind_joins_in_and_keeps_the_king_away() {
        let battery = "k8/9/9/4g4/4p4/9/9/4L4/K3R4 b - 1";
        assert_worth(battery, "5h5e", capture(Kind::Pawn));
        assert_worth(
            "9/9/9/4k4/4p4/9/9/4L4/K3R4 b - 1",
            "5h5e",
            capture(Kind::Pawn),
        );
        assert_worth(
            "9/9/9/4k4/4p4/9/9/4L4/K8 b - 1",
            "5h5e",
            capture(Kind::Pawn) - capture(Kind::Lance),
        );
    }
}
