//! The inputs that depend on who attacks what. A move changes them unpredictably, so they are
//! found afresh for each evaluation and added to the sums that are kept up to date.

use super::ban::Idle;
use super::features::{CLASSES, IDLE_FREEZE, PIECES, TACTICS, View, class};
use super::items::Rows;
use super::threats::{self, Defence};
use crate::position::{Coverage, Reach};
use crate::{Bitboard, Color, Kind, Position, Square, attacks};

/// Three patterns of the squares next to a king: those attacked that only the king guards, those
/// open to a drop that only the king could take, and those that it can step on.
const RINGS: usize = 3;
const PATTERNS: usize = 256;
/// A pawn, another minor piece, or neither.
pub(super) const ATTACKERS: usize = 3;
/// An attacked piece is guarded or not. Guarded pawns are left out.
const DANGERS: usize = 2 * ATTACKERS;

const ATTACKED: usize = RINGS * PATTERNS;
const PER_PLAYER: usize = ATTACKED + CLASSES * DANGERS;
pub(super) const ROWS: usize = 2 * PER_PLAYER;
pub(super) const MOST_ROWS: usize = 2 * RINGS + PIECES + threats::MOST_ROWS + 1;

/// The nine squares around `king` as bits, file by file.
#[inline(always)]
fn square_bits(squares: Bitboard, king: Square) -> usize {
    let bits = (squares.0 << 10 >> king.index()) as usize;
    bits & 7 | bits >> 6 & 7 << 3 | bits >> 12 & 7 << 6
}

/// For each turning and mirroring, the pattern that a view sees in those bits, less the centre.
static ORIENTED: [[u8; 512]; 4] = {
    let mut table = [[0; 512]; 4];
    let mut index = 0;
    while index < 4 * 512 * 9 {
        let (way, bits, place) = (index / (512 * 9), index / 9 % 512, index % 9);
        let (turned, mirrored) = (way >= 2, way % 2 == 1);
        let file = if turned != mirrored {
            2 - place / 3
        } else {
            place / 3
        };
        let seen = 3 * file + if turned { 2 - place % 3 } else { place % 3 };
        if bits >> place & 1 == 1 && seen != 4 {
            table[way][bits] |= 1 << (seen - (seen > 4) as usize);
        }
        index += 1;
    }
    table
};

/// Appends the rows of the mover's view and of the opponent's, those of the threats included.
#[inline(always)]
pub(super) fn push_rows<const N: usize>(
    position: &Position,
    coverage: &Coverage,
    rows: &mut [Rows<N>; 2],
) {
    let us = position.side_to_move();
    let views = [View::new(position, us), View::new(position, !us)];
    let ways = views.map(|view| &ORIENTED[view.orientation]);
    let players: [(Color, &Reach, &Reach); 2] = [
        (us, &coverage.ours, &coverage.theirs),
        (!us, &coverage.theirs, &coverage.ours),
    ];
    for (own_view, (color, guards, enemy)) in players.into_iter().enumerate() {
        let starts = [own_view, 1 - own_view].map(|side| TACTICS + side * PER_PLAYER);
        let own = position.by_color(color);
        if let Some(king) = position.king(color) {
            let unguarded = attacks::neighbours(king).without(guards.twice);
            let rings: [Bitboard; RINGS] = [
                unguarded & enemy.once,
                unguarded.without(position.occupied()),
                attacks::neighbours(king).without(own | enemy.once),
            ];
            for (index, ring) in rings.into_iter().enumerate() {
                let bits = square_bits(ring, king);
                for view in 0..2 {
                    let pattern = usize::from(ways[view][bits]);
                    rows[view].push(starts[view] + index * PATTERNS + pattern);
                }
            }
        }
        let defence = Defence {
            position,
            color,
            view: views[own_view],
            guards,
            enemy,
        };
        let pawns = position.by_kind(Kind::Pawn);
        let by_pawn = pawns.without(own).forward(!color);
        for square in (own & enemy.once).without(pawns & guards.once) {
            let kind = defence.kind_at(square);
            let danger = usize::from(enemy.by_minor.has(square)) + usize::from(by_pawn.has(square));
            let row = class(kind) * DANGERS + 2 * danger + usize::from(guards.once.has(square));
            for view in 0..2 {
                rows[view].push(starts[view] + ATTACKED + row);
            }
            rows[own_view].push(defence.attacked_row(square, class(kind), danger));
        }
        match (own_view, &mut *rows) {
            (0, [own, theirs]) | (_, [theirs, own]) => defence.push_rows(own, theirs),
        }
    }
    if let Some(idle) = Idle::of(position, coverage) {
        for (view, rows) in rows.iter_mut().enumerate() {
            rows.push(IDLE_FREEZE + view * Idle::COUNT + idle as usize);
        }
    }
}
