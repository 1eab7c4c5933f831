//! Zobrist keys of boards. The solver has its own so that it can look a move up without playing it.

use tsurara_engine::{Color, Kind, Piece, Position, Square};

/// SplitMix64's output function.
#[inline(always)]
pub(super) const fn mix(number: u64) -> u64 {
    let mut bits = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

const PIECE_KEYS: usize = 2 * Kind::COUNT * Square::COUNT;

static PIECES: [u64; PIECE_KEYS] = {
    let mut table = [0; PIECE_KEYS];
    let mut index = 0;
    while index < PIECE_KEYS {
        table[index] = mix(index as u64);
        index += 1;
    }
    table
};

/// Flips with every turn.
pub(super) const TURN: u64 = mix(PIECE_KEYS as u64);
/// Marks a node whose mover is under a freeze of a kind still to be named.
pub(super) const OPEN_FREEZE: u64 = mix(PIECE_KEYS as u64 + 1);
/// The first of the numbers that marks with a parameter are mixed from.
const MARKS: usize = PIECE_KEYS + 2;

#[inline(always)]
pub(super) fn piece(piece: Piece, square: Square) -> u64 {
    PIECES
        [(piece.color.index() * Kind::COUNT + piece.kind.index()) * Square::COUNT + square.index()]
}

/// Marks a node whose mover has `kind` frozen.
pub(super) fn frozen(kind: Kind) -> u64 {
    mix((MARKS + kind.index()) as u64)
}

/// Marks a node that follows a drop on `square` which may turn out futile.
pub(super) fn interposed(square: Square) -> u64 {
    mix((MARKS + Kind::COUNT + square.index()) as u64)
}

/// The key of the pieces on the board and the side to move.
pub(super) fn board(position: &Position) -> u64 {
    let turn = match position.side_to_move() {
        Color::Sente => 0,
        Color::Gote => TURN,
    };
    position
        .occupied()
        .into_iter()
        .filter_map(|square| Some(piece(position.piece_at(square)?, square)))
        .fold(turn, |key, piece| key ^ piece)
}
