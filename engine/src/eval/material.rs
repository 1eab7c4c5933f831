//! What pieces and freezes are worth, in hundredths of a pawn.

use crate::Kind;
use crate::search::Score;

const ON_BOARD: [Score; Kind::COUNT] = [
    100, 280, 330, 480, 720, 860, 540, 0, 480, 480, 500, 530, 980, 1180,
];
/// A piece in hand can go anywhere, which is worth an eighth more.
const HAND_BONUS_DIVISOR: Score = 8;
/// The first, second and third freeze that a player holds. Any more are worth the last.
const FREEZES: [Score; 3] = [800, 600, 450];
/// More freezes than this cannot all be put to use.
const USEFUL_FREEZES: u8 = 12;

#[inline(always)]
pub(crate) const fn on_board(kind: Kind) -> Score {
    ON_BOARD[kind.index()]
}

#[inline(always)]
pub(crate) const fn in_hand(kind: Kind) -> Score {
    on_board(kind.unpromoted()) + on_board(kind.unpromoted()) / HAND_BONUS_DIVISOR
}

/// The swing when a piece of `kind` leaves the board and enters the captor's hand.
#[inline(always)]
pub(crate) const fn capture(kind: Kind) -> Score {
    on_board(kind) + on_board(kind.unpromoted())
}

/// The worth of holding `count` freezes.
#[inline(always)]
pub(crate) fn freezes(count: u8) -> Score {
    match count {
        0 => 0,
        1 => FREEZES[0],
        _ => FREEZES[0] + FREEZES[1] + FREEZES[2] * Score::from(count.min(USEFUL_FREEZES) - 2),
    }
}

/// What a player who holds `count` freezes gives up by spending one.
#[inline(always)]
pub(crate) fn freeze_cost(count: u8) -> Score {
    freezes(count) - freezes(count.saturating_sub(1))
}
