//! Which cells a closed trail claims, exactly as the contest's engine decides it.
//!
//! The engine takes what lies inside any of a family of polygons. That is never more than a flood
//! fill finds, and nearly always as much, so the polygons are tried largest first and only until
//! they have covered the flood fill.

use std::ops::ControlFlow;

use super::cells::Cells;
use super::grid::Cell;

/// A trail that touches itself encloses something only this many steps apart or more.
const SHORTEST_LOOP: usize = 7;

/// The order in which the engine looks around a cell.
const AROUND: [(i8, i8); 9] = [
    (0, 0),
    (0, 1),
    (-1, 0),
    (0, -1),
    (1, 0),
    (1, 1),
    (-1, 1),
    (1, -1),
    (-1, -1),
];

/// The cells claimed by `trail`, whose last cell is on `land`.
pub(super) fn claim(land: &Cells, trail: &[Cell]) -> Cells {
    let walls = *land | trail.iter().copied().collect();
    let enclosed = walls.enclosed();
    let mut capture = Capture {
        trail,
        rim: land.rim(),
        unclaimed: enclosed,
    };
    if !enclosed.is_empty() && capture.rim_polygons().is_continue() {
        let _ = capture.loop_polygons();
    }
    (walls | (enclosed - capture.unclaimed)) - *land
}

/// Its methods break off once nothing is left to claim.
struct Capture<'a> {
    trail: &'a [Cell],
    rim: Cells,
    unclaimed: Cells,
}

impl Capture<'_> {
    fn loop_polygons(&mut self) -> ControlFlow<()> {
        let trail = self.trail;
        for last in SHORTEST_LOOP..trail.len() {
            for first in 0..=last - SHORTEST_LOOP {
                if trail[first].touches(trail[last]) {
                    self.fill(trail[first..=last].iter().copied())?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn rim_polygons(&mut self) -> ControlFlow<()> {
        let trail = self.trail;
        for (last, cell) in trail.iter().enumerate().rev() {
            for &offset in &AROUND[1..] {
                if self.rim.contains(cell.offset(offset)) {
                    self.scan(&trail[..=last], cell.offset(offset))?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Closes each tail of `trail` along the rim, from `end` back to where the tail starts.
    fn scan(&mut self, trail: &[Cell], end: Cell) -> ControlFlow<()> {
        let mut routes = Routes::new(self.rim, end);
        let mut marker: Option<Cell> = None;
        for (first, cell) in trail.iter().enumerate() {
            for start in AROUND.map(|offset| cell.offset(offset)) {
                if !self.rim.contains(start) {
                    continue;
                }
                if marker.is_some_and(|marker| marker.distance(start) <= 1) {
                    marker = Some(start);
                } else if let Some(route) = routes.back_from(start) {
                    self.fill(route.chain(trail[first..].iter().rev().copied()))?;
                    marker = Some(start);
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Claims the inside of a polygon, by the even-odd rule.
    fn fill(&mut self, mut corners: impl Iterator<Item = Cell>) -> ControlFlow<()> {
        let mut inside = Cells::EMPTY;
        let first = corners.next().expect("a polygon has a corner");
        let mut from = first;
        for to in corners.chain([first]) {
            if from.y != to.y {
                inside.flip_right_of(if from.y < to.y { from } else { to });
            }
            from = to;
        }
        self.unclaimed -= inside;
        if self.unclaimed.is_empty() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}

/// Shortest routes along the rim to one cell, searched no further than they are asked for.
struct Routes {
    origin: Cell,
    unreached: Cells,
    towards_origin: [Cell; Cell::TABLE],
    queue: [Cell; Cell::TABLE],
    expanded: usize,
    queued: usize,
}

impl Routes {
    fn new(mut rim: Cells, origin: Cell) -> Self {
        rim.remove(origin);
        Self {
            origin,
            unreached: rim,
            towards_origin: [origin; Cell::TABLE],
            queue: [origin; Cell::TABLE],
            expanded: 0,
            queued: 1,
        }
    }

    /// The cells from `start`, which is on the rim, to the origin; `None` if they are not joined.
    fn back_from(&mut self, start: Cell) -> Option<impl Iterator<Item = Cell>> {
        while self.unreached.contains(start) {
            let cell = *self.queue[..self.queued].get(self.expanded)?;
            self.expanded += 1;
            for &offset in &AROUND[1..] {
                let next = cell.offset(offset);
                if self.unreached.contains(next) {
                    self.unreached.remove(next);
                    self.towards_origin[next.index()] = cell;
                    self.queue[self.queued] = next;
                    self.queued += 1;
                }
            }
        }
        Some(std::iter::successors(Some(start), |&cell| {
            (cell != self.origin).then(|| self.towards_origin[cell.index()])
        }))
    }
}
