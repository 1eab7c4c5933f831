//! What the bot's network and its move tables see, always from the side to move.

use super::maze::{Axis, CELLS, Cells, Route, SIZE, Slots, bit, goal, members};
use super::position::{LAST_CELL, Move, Position, WALLS_EACH};
use crate::duel::Side;
use crate::duel::net::Inputs;

/// The routes of the first player and of the second.
pub(super) type Survey = [Route; 2];

const STOCKS: usize = WALLS_EACH as usize + 1;
const LENGTHS: usize = 24;
const LEADS: usize = 21;
/// The board is symmetric, so a pawn's column counts from the nearer side.
const PLACES: usize = 5 * SIZE as usize;
const MEASURES: usize = 12;
const SIDE_INPUTS: usize = STOCKS + LENGTHS + PLACES + 3 + 2 * MEASURES;
const SHARED_INPUTS: usize = 6;
pub(super) const INPUTS: usize = 2 * SIDE_INPUTS + LEADS + SHARED_INPUTS;

/// How much harm an opponent with so many walls can do, roughly.
const MENACE: [f32; STOCKS] = [0.0, 0.3, 0.5, 0.64, 0.74, 0.82, 0.88, 0.92, 0.95, 0.98, 1.0];

#[inline(always)]
fn count_both([across, down]: Slots, [first, second]: Slots) -> f32 {
    ((across & first).count_ones() + (down & second).count_ones()) as f32
}

#[inline(always)]
fn coordinates(cell: u8) -> (i32, i32) {
    ((cell % SIZE).into(), (cell / SIZE).into())
}

/// How exposed the route of `side` is to walls.
#[inline(always)]
fn measures(
    position: &Position,
    survey: &Survey,
    side: Side,
    slots: [Slots; 3],
) -> [f32; MEASURES] {
    let (own, other) = (&survey[side.index()], &survey[(!side).index()]);
    let [free, touching, closing] = slots;
    let cuts = [own.cuts[0] & free[0], own.cuts[1] & free[1]];
    let one_sided = [cuts[0] & !other.cuts[0], cuts[1] & !other.cuts[1]];
    let ends = own.region & goal(side);
    let pawn = bit(position.pawns[side.index()]);
    [
        f32::from(own.farthest - own.length) / 8.0,
        f32::from(own.narrows) / 8.0,
        f32::from(own.blockable) / 8.0,
        ends.count_ones() as f32 / 8.0,
        (ends & own.cells).count_ones() as f32 / 4.0,
        own.region.count_ones() as f32 / 64.0,
        own.cells.count_ones() as f32 / 24.0,
        count_both(cuts, free) / 16.0,
        count_both(cuts, touching) / 8.0,
        count_both(cuts, closing) / 4.0,
        count_both(one_sided, touching) / 8.0,
        position.maze.neighbours(pawn).count_ones() as f32 / 4.0,
    ]
}

#[inline(always)]
pub(super) fn inputs(position: &Position, survey: &Survey, inputs: &mut Inputs) {
    let (touching, closing) = position.maze.contacts();
    let slots = [position.maze.free_slots(), touching, closing];
    let sides = [position.side, !position.side];
    for (mut next, side) in [(0, sides[0]), (SIDE_INPUTS, sides[1])] {
        let (stock, length) = (position.stock[side.index()], survey[side.index()].length);
        let (x, y) = coordinates(Move::pawn(position.pawns[side.index()]).seen_by(side).cell);
        let place = (5 * y + x.min(8 - x)) as usize;
        for (value, range) in [
            (stock.into(), STOCKS),
            (length.into(), LENGTHS),
            (place, PLACES),
        ] {
            inputs.set(next + value.min(range - 1), 0.5);
            next += range;
        }
        let menace = MENACE[usize::from(position.stock[(!side).index()])];
        inputs.set(next, f32::from(stock) / 4.0);
        inputs.set(next + 1, f32::from(length) / 8.0);
        inputs.set(next + 2, f32::from(length) / 8.0 * menace);
        for (index, value) in measures(position, survey, side, slots)
            .into_iter()
            .enumerate()
        {
            inputs.set(next + 3 + 2 * index, value);
            inputs.set(next + 4 + 2 * index, value * menace);
        }
    }
    let [own, other] = sides.map(|side| &survey[side.index()]);
    let lead = i32::from(other.length) - i32::from(own.length);
    let [(x, y), (other_x, other_y)] = position.pawns.map(coordinates);
    let apart = x.abs_diff(other_x) + y.abs_diff(other_y);
    let [own_pawn, other_pawn] = sides.map(|side| bit(position.pawns[side.index()]));
    // Pawns that run at each other: the distance between them decides who gets the jump.
    let meet = own.cells & other_pawn != 0 && other.cells & own_pawn != 0;
    let shared: [f32; SHARED_INPUTS] = [
        lead as f32 / 3.0,
        (f32::from(position.stock[sides[0].index()]) - f32::from(position.stock[sides[1].index()]))
            / 3.0,
        (own.cells & other.cells).count_ones() as f32 / 8.0,
        f32::from(meet) * if apart % 2 == 1 { 1.0 } else { -1.0 },
        f32::from(position.maze.neighbours(own_pawn) & own.cells & other_pawn != 0),
        (y - other_y) as f32 / 8.0,
    ];
    for (index, value) in shared.into_iter().enumerate() {
        inputs.set(2 * SIDE_INPUTS + index, value);
    }
    let half = LEADS as i32 / 2;
    inputs.set(
        2 * SIDE_INPUTS + SHARED_INPUTS + (lead.clamp(-half, half) + half) as usize,
        0.5,
    );
}

// The policy's tables, in the order in which they are stored.
/// By how a wall changes a route: it misses it, cuts it to no effect, or adds 1, 2, 3–4 or more.
const EFFECTS: usize = 6;
/// A slot's place relative to a pawn: its distance across, and along in the mover's direction.
const OFFSETS: usize = 8 * 16;
const BY_EFFECTS: usize = 0;
const BY_OPPONENT: usize = BY_EFFECTS + 2 * 3 * EFFECTS * EFFECTS;
const BY_OWN_PAWN: usize = BY_OPPONENT + 2 * 2 * OFFSETS;
const BY_STOCK: usize = BY_OWN_PAWN + 2 * 2 * OFFSETS;
const BY_NEARNESS: usize = BY_STOCK + 2 * STOCKS * EFFECTS;
const BY_STEP: usize = BY_NEARNESS + 2 * 3 * 16;
const STEP_KINDS: usize = 5;
const BY_STEP_STOCKS: usize = BY_STEP + STEP_KINDS * 5;
const BY_STEP_LEAD: usize = BY_STEP_STOCKS + STEP_KINDS * STOCKS * STOCKS;
const BY_STEP_LENGTH: usize = BY_STEP_LEAD + STEP_KINDS * LEADS;
pub(super) const POLICY: usize = BY_STEP_LENGTH + 2 * STEP_KINDS * LENGTHS;

/// The weights whose sum is a move's merit.
pub(super) type Terms = [usize; 5];

/// Lists the legal moves, each with its terms.
#[inline(always)]
pub(super) fn moves(position: &Position, survey: &Survey, mut visit: impl FnMut(Move, Terms)) {
    for cell in members(position.pawn_moves()) {
        visit(Move::pawn(cell), step_terms(position, survey, cell));
    }
    let side = position.side;
    if position.stock[side.index()] == 0 {
        return;
    }
    let maze = &position.maze;
    let (free, (touching, closing)) = (maze.free_slots(), maze.contacts());
    let sides = [side, !side];
    let pawns =
        sides.map(|it| coordinates(Move::pawn(position.pawns[it.index()]).seen_by(side).cell));
    let stocks = sides.map(|it| usize::from(position.stock[it.index()]));
    // The slots with one of their four cells on each route, and those one step from that.
    let slots_of = |cells: Cells| cells | cells >> 1 | cells >> SIZE | cells >> (SIZE + 1);
    let routes = sides.map(|it| survey[it.index()].cells);
    let near = [
        routes[0],
        routes[1],
        maze.neighbours(routes[0]),
        maze.neighbours(routes[1]),
    ]
    .map(slots_of);
    for axis in Axis::BOTH {
        let index = axis as usize;
        for slot in members(free[index]) {
            let has = |slots: Cells| usize::from(slots & bit(slot) != 0);
            let Some(own) = effect(position, survey, side, axis, slot) else {
                continue;
            };
            let Some(other) = effect(position, survey, !side, axis, slot) else {
                continue;
            };
            let mv = Move::wall(axis, slot);
            let (x, y) = coordinates(mv.seen_by(side).cell);
            let offset = |(pawn_x, pawn_y): (i32, i32), effect: usize| {
                let across = (2 * (x - pawn_x) + 1).unsigned_abs() as usize / 2;
                (2 * index + effect.min(1)) * OFFSETS + 16 * across + (y - pawn_y + 8) as usize
            };
            let kind = 3 * index + has(touching[index]) + has(closing[index]);
            let nearness = has(near[0]) + 2 * has(near[1]) + 4 * has(near[2]) + 8 * has(near[3]);
            let stock = if other == 0 {
                STOCKS + stocks[1]
            } else {
                stocks[0]
            };
            let terms = [
                BY_EFFECTS + (kind * EFFECTS + own) * EFFECTS + other,
                BY_OPPONENT + offset(pawns[1], other),
                BY_OWN_PAWN + offset(pawns[0], own),
                BY_STOCK + stock * EFFECTS + other,
                BY_NEARNESS + 16 * kind + nearness,
            ];
            visit(mv, terms);
        }
    }
}

/// Which of the [`EFFECTS`] a wall has on the route of `side`, or `None` if it leaves none.
#[inline(always)]
fn effect(position: &Position, survey: &Survey, side: Side, axis: Axis, slot: u8) -> Option<usize> {
    let route = &survey[side.index()];
    if route.cuts[axis as usize] & bit(slot) == 0 {
        return Some(0);
    }
    let added = position.distance(&position.maze.with(axis, slot), side)? - route.length;
    Some(match added {
        0..=3 => usize::from(added) + 1,
        4 => 4,
        _ => 5,
    })
}

#[inline(always)]
fn step_terms(position: &Position, survey: &Survey, cell: u8) -> Terms {
    let side = position.side;
    let [own, other] = [side, !side].map(|it| usize::from(survey[it.index()].length));
    let [stock, other_stock] = [side, !side].map(|it| usize::from(position.stock[it.index()]));
    let left = position
        .maze
        .distance(cell, goal(side))
        .map_or(CELLS, usize::from);
    let kind = (left + 2).saturating_sub(own).min(STEP_KINDS - 1);
    let [(x, y), (from_x, from_y)] = [cell, position.pawns[side.index()]].map(|cell| {
        coordinates(if side == Side::First {
            cell
        } else {
            LAST_CELL - cell
        })
    });
    let way = match (y - from_y).signum() {
        0 if (x - 4).abs() < (from_x - 4).abs() => 3,
        0 => 4,
        rise => (rise + 1) as usize,
    };
    let lead = (other + LEADS / 2).saturating_sub(own).min(LEADS - 1);
    [
        BY_STEP + 5 * kind + way,
        BY_STEP_STOCKS + (kind * STOCKS + stock) * STOCKS + other_stock,
        BY_STEP_LEAD + kind * LEADS + lead,
        BY_STEP_LENGTH + kind * LENGTHS + own.min(LENGTHS - 1),
        BY_STEP_LENGTH + (STEP_KINDS + kind) * LENGTHS + other.min(LENGTHS - 1),
    ]
}
