//! The classic bots: every move to the full depth, judged by the two distances and the walls left.
//!
//! [`Plain`] follows the rules one cell at a time, as they are written, which also makes it the
//! reference for the bit-parallel rules that [`Fast`] uses.

use std::marker::PhantomData;

use tsurara_engine::search::Score;

use super::bot::lost;
use super::maze::{Axis, CELLS, SIZE, bit};
use super::position::{Move, Position};
use crate::duel::Side;
use crate::duel::think::{Coded, Expert, Ranking, Spot};

const STEP: Score = 100;
const WALL: Score = 100;

/// A way to apply the rules.
pub(super) trait Method: Clone + Send + 'static {
    fn distance(position: &Position, side: Side) -> Option<u8>;
    /// Lists the legal moves, each with whether it is likely to matter.
    fn moves(position: &Position, visit: impl FnMut(Move, bool));
}

#[derive(Clone, Default)]
pub(super) struct Negascout<M>(PhantomData<M>);

impl<M: Method> Expert for Negascout<M> {
    type Position = Position;
    type Survey = ();

    fn survey(_: &Position, (): &mut ()) {}

    fn terminal(&self, spot: &mut Spot<Self>, ply: usize) -> Option<Score> {
        lost(spot.position(), ply)
    }

    fn evaluate(&self, spot: &mut Spot<Self>) -> Score {
        let position = spot.position();
        let worth = |side: Side| {
            let steps = M::distance(position, side).unwrap_or_default();
            WALL * Score::from(position.stock[side.index()]) - STEP * Score::from(steps)
        };
        worth(position.side) - worth(!position.side)
    }

    fn allows(&self, spot: &mut Spot<Self>, code: u16) -> bool {
        spot.position().check(spot.position().decode(code)).is_ok()
    }

    fn rank(&self, spot: &mut Spot<Self>, ranking: &mut Ranking) {
        M::moves(spot.position(), |mv, matters| {
            ranking.push(Position::encode(mv), matters.into())
        });
    }
}

#[derive(Clone, Default)]
pub(super) struct Fast;

impl Method for Fast {
    fn distance(position: &Position, side: Side) -> Option<u8> {
        position.distance(&position.maze, side)
    }

    fn moves(position: &Position, mut visit: impl FnMut(Move, bool)) {
        let routes = Side::BOTH.map(|side| position.route(side));
        let cuts = routes[(!position.side).index()].cuts;
        for mv in Position::listed(position.pawn_moves(), position.legal_walls(&routes)) {
            visit(
                mv,
                mv.wall
                    .is_none_or(|axis| cuts[axis as usize] & bit(mv.cell) != 0),
            );
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Plain;

type Point = (i8, i8);

const HEADINGS: [Point; 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];
const LAST: i8 = SIZE as i8 - 1;

fn point(cell: u8) -> Point {
    ((cell % SIZE) as i8, (cell / SIZE) as i8)
}

fn cell((x, y): Point) -> u8 {
    y as u8 * SIZE + x as u8
}

fn has_wall(position: &Position, axis: Axis, (x, y): Point) -> bool {
    let is_slot = (0..LAST).contains(&x) && (0..LAST).contains(&y);
    is_slot && position.maze.walls[axis as usize] & bit(cell((x, y))) != 0
}

/// The next cell in a heading, unless a wall or the edge is in the way.
fn step(position: &Position, (x, y): Point, (dx, dy): Point) -> Option<Point> {
    let (left, top) = (x.min(x + dx), y.min(y + dy));
    let (axis, other_slot) = match dx {
        0 => (Axis::Horizontal, (left - 1, top)),
        _ => (Axis::Vertical, (left, top - 1)),
    };
    let is_inside = (0..=LAST).contains(&(x + dx)) && (0..=LAST).contains(&(y + dy));
    let is_walled = has_wall(position, axis, (left, top)) || has_wall(position, axis, other_slot);
    (is_inside && !is_walled).then_some((x + dx, y + dy))
}

fn wall_fits(position: &Position, axis: Axis, (x, y): Point) -> bool {
    let overlapped = match axis {
        Axis::Horizontal => [(x - 1, y), (x + 1, y)],
        Axis::Vertical => [(x, y - 1), (x, y + 1)],
    };
    let mut next = *position;
    next.maze.walls[axis as usize] |= bit(cell((x, y)));
    !Axis::BOTH
        .iter()
        .any(|&any| has_wall(position, any, (x, y)))
        && !overlapped
            .iter()
            .any(|&slot| has_wall(position, axis, slot))
        && Side::BOTH
            .iter()
            .all(|&side| Plain::distance(&next, side).is_some())
}

impl Method for Plain {
    fn distance(position: &Position, side: Side) -> Option<u8> {
        let start = position.pawns[side.index()];
        let (mut queue, mut seen) = ([(start, 0); CELLS], [false; CELLS]);
        seen[usize::from(start)] = true;
        let (mut done, mut queued) = (0, 1);
        while done < queued {
            let (here, steps) = queue[done];
            if point(here).1 == [0, LAST][side.index()] {
                return Some(steps);
            }
            for next in HEADINGS
                .iter()
                .filter_map(|&way| step(position, point(here), way))
                .map(cell)
            {
                if !std::mem::replace(&mut seen[usize::from(next)], true) {
                    queue[queued] = (next, steps + 1);
                    queued += 1;
                }
            }
            done += 1;
        }
        None
    }

    fn moves(position: &Position, mut visit: impl FnMut(Move, bool)) {
        let [own, other] =
            [position.side, !position.side].map(|it| point(position.pawns[it.index()]));
        let mut go = |to: Point| visit(Move::pawn(cell(to)), true);
        for (dx, dy) in HEADINGS {
            match (
                step(position, own, (dx, dy)),
                step(position, other, (dx, dy)),
            ) {
                (None, _) => {}
                (Some(to), _) if to != other => go(to),
                (_, Some(beyond)) => go(beyond),
                (_, None) => ([(dy, dx), (-dy, -dx)].into_iter())
                    .filter_map(|aside| step(position, other, aside))
                    .for_each(&mut go),
            }
        }
        if position.stock[position.side.index()] == 0 {
            return;
        }
        for slot in (0..LAST).flat_map(|y| (0..LAST).map(move |x| (x, y))) {
            for axis in Axis::BOTH
                .into_iter()
                .filter(|&axis| wall_fits(position, axis, slot))
            {
                visit(Move::wall(axis, cell(slot)), false);
            }
        }
    }
}
