//! Zobrist keys.

use super::Frozen;
use crate::{Freezes, Kind, Piece, Square};

/// SplitMix64's output function: well-spread keys from consecutive numbers.
const fn key(number: usize) -> u64 {
    let mut bits = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// The slot after the last square stands for the hand.
const HAND_SLOT: usize = Square::COUNT;
const KEY_COUNT: usize = 2 * Kind::COUNT * Square::SLOTS;

static KEYS: [[[u64; Square::SLOTS]; Kind::COUNT]; 2] = {
    let mut table = [[[0; Square::SLOTS]; Kind::COUNT]; 2];
    let mut number = 0;
    while number < KEY_COUNT {
        let (piece, slot) = (number / Square::SLOTS, number % Square::SLOTS);
        table[piece / Kind::COUNT][piece % Kind::COUNT][slot] = key(number);
        number += 1;
    }
    table
};

pub(super) const GOTE_TO_MOVE: u64 = key(KEY_COUNT);
/// Odd, so that every freeze state multiplies to a different key.
const FREEZE_STATE: u64 = key(KEY_COUNT + 1) | 1;

#[inline(always)]
pub(super) fn on_board(piece: Piece, square: Square) -> u64 {
    KEYS[piece.color.index()][piece.kind.index()][square.index()]
}

/// Added once for each such piece in hand.
#[inline(always)]
pub(super) fn in_hand(piece: Piece) -> u64 {
    KEYS[piece.color.index()][piece.kind.index()][HAND_SLOT]
}

/// 0 for ordinary shogi.
#[inline(always)]
pub(super) fn freeze_state(freezes: Freezes, frozen: Frozen) -> u64 {
    let frozen = match frozen {
        Frozen::No => 0,
        Frozen::Open => 1,
        Frozen::Kind(kind) => 2 + kind as u8,
    };
    u64::from(u32::from_le_bytes([freezes.sente, freezes.gote, frozen, 0]))
        .wrapping_mul(FREEZE_STATE)
}
