//! Who can get where, and how soon: what the evaluation and the move order are both made of.

use super::pieces::{CATALOGUE, OFFSETS, PIECES, offset_index};
use super::position::{Fitter, Position, Room, beside, pieces_in};
use crate::duel::Side;
use crate::duel::grid::Grid;
use crate::duel::net::Inputs;

/// How near an empty cell is to a player: an anchor that a piece fits on; one step from such, two
/// steps, or otherwise within one piece; two steps or five beyond that; open but farther; barred.
pub(super) const ZONES: usize = 8;
/// The 91 shapes, rounded up so that masking an index replaces the bounds check.
const SHAPE_SLOTS: usize = 128;
/// The steps that are followed beyond the reach of one piece.
const HORIZON: usize = 8;
const SIDE_INPUTS: usize = 13;
pub(super) const INPUTS: usize = ZONES * ZONES + 2 * (SIDE_INPUTS + 2 * PIECES) + 1;

/// One player's prospects.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    /// The empty cells, divided into the [`ZONES`].
    pub zones: [Grid; ZONES],
    pub open: Grid,
    /// The cells that some legal move covers.
    pub cover: Grid,
    /// The cells that some legal pentomino covers.
    big_cover: Grid,
    /// The cells, beyond both covers, that this player would get to first.
    sphere: Grid,
    /// The cells within the [`HORIZON`].
    range: Grid,
    /// For each piece in hand, from how many origins it can be played.
    places: [u8; PIECES],
}

/// The side to move, then the other.
pub(super) type Survey = [Reach; 2];

/// `cells` and all that touch them, even at a corner, within `open`.
#[inline(always)]
pub(super) fn spread(cells: Grid, open: Grid) -> Grid {
    let wide = cells | cells.left() | cells.right();
    (wide | wide.up() | wide.down()) & open
}

#[inline(always)]
fn step(cells: Grid, within: Grid) -> Grid {
    (cells | beside(cells)) & within
}

/// The cells covered by the `users` of each offset, given the `origins` of every shape.
#[inline(always)]
fn covered(origins: &[Grid; SHAPE_SLOTS], users: &[Vec<u8>; OFFSETS]) -> Grid {
    let mut by_offset = [Grid::EMPTY; OFFSETS];
    for (union, shapes) in by_offset.iter_mut().zip(users) {
        let origins = shapes
            .iter()
            .map(|&shape| origins[usize::from(shape) % SHAPE_SLOTS]);
        *union = origins.fold(Grid::EMPTY, |union, origins| union | origins);
    }
    let mut cells = Grid::EMPTY;
    for y in (0..5).rev() {
        let mut row = Grid::EMPTY;
        for x in (0..5 - y).rev() {
            row = row.right() | by_offset[offset_index(x, y)];
        }
        cells = cells.down() | row;
    }
    cells
}

impl Reach {
    #[inline(always)]
    fn fit(&mut self, room: Room, hand: u32) {
        let (catalogue, fitter) = (&*CATALOGUE, Fitter::new(room));
        let mut origins = [Grid::EMPTY; SHAPE_SLOTS];
        let mut by_piece = [Grid::EMPTY; PIECES];
        for piece in pieces_in(hand) {
            let (shapes, mut all) = (catalogue.of_piece[piece].clone(), Grid::EMPTY);
            for (shape, origins) in catalogue.shapes[shapes.clone()]
                .iter()
                .zip(&mut origins[shapes])
            {
                *origins = fitter.origins(shape);
                all |= *origins;
            }
            by_piece[piece] = all;
        }
        for (places, origins) in self.places.iter_mut().zip(by_piece) {
            *places = origins.count() as u8;
        }
        let [small, big] = &catalogue.users;
        self.big_cover = covered(&origins, big);
        self.cover = self.big_cover | covered(&origins, small);
        let anchors = room.anchors & self.cover;
        let near = step(anchors, self.cover);
        let middling = step(near, self.cover);
        self.zones[..4].copy_from_slice(&[
            anchors,
            near - anchors,
            middling - near,
            self.cover - middling,
        ]);
        self.open = room.open;
    }
}

#[inline(always)]
pub(super) fn survey(position: &Position, survey: &mut Survey) {
    for (reach, side) in survey.iter_mut().zip([position.side, !position.side]) {
        let hand = if position.passed[side.index()] {
            0
        } else {
            position.hands[side.index()]
        };
        reach.fit(position.room(side), hand);
    }
    let [own, other] = survey;
    let (mut ours, mut theirs) = (own.cover, other.cover);
    (own.sphere, other.sphere) = (Grid::EMPTY, Grid::EMPTY);
    let mut fronts = [[Grid::EMPTY; 2]; HORIZON];
    for front in &mut fronts {
        let claimed = ours | theirs;
        (ours, theirs) = (spread(ours, own.open), spread(theirs, other.open));
        own.sphere |= ours - theirs - claimed;
        other.sphere |= theirs - ours - claimed;
        *front = [ours, theirs];
    }
    for (index, reach) in survey.iter_mut().enumerate() {
        let (second, third) = (fronts[1][index], fronts[4][index]);
        let barred = position.empty() - reach.open;
        reach.zones[4..].copy_from_slice(&[
            second - reach.cover,
            third - second,
            reach.open - third,
            barred,
        ]);
        reach.range = fronts[HORIZON - 1][index];
    }
}

/// What a player could take from the anchors that `threatened` leaves alone.
#[inline(always)]
fn secure(reach: &Reach, threatened: Grid) -> Grid {
    let safe = reach.cover - threatened;
    let mut cells = reach.zones[0] & safe;
    for _ in 0..4 {
        cells = step(cells, safe);
    }
    cells
}

#[inline(always)]
fn side_inputs(position: &Position, side: Side, own: &Reach, other: &Reach) -> [f32; SIDE_INPUTS] {
    let count = |cells: Grid, unit: f32| cells.count() as f32 / unit;
    let big_anchors = own.zones[0] & own.big_cover;
    let haven = secure(own, other.cover);
    let calm = own.open - other.cover;
    let hinterland = spread(spread(spread(haven, calm), calm), calm);
    [
        count(own.big_cover, 32.0),
        count(own.big_cover & other.big_cover, 16.0),
        count(own.big_cover - other.range, 16.0),
        count(big_anchors, 8.0),
        count(big_anchors - other.cover, 4.0),
        count(big_anchors - other.big_cover, 4.0),
        count(haven, 16.0),
        count(hinterland, 32.0),
        count(secure(own, other.big_cover), 16.0),
        count(own.sphere, 32.0),
        count(own.range, 64.0),
        position.score(side) as f32 / 64.0,
        f32::from(own.cover.is_empty()),
    ]
}

#[inline(always)]
pub(super) fn inputs(position: &Position, [own, other]: &Survey, inputs: &mut Inputs) {
    /// By the number of origins, which matters only while it is small.
    const FREEDOM: [f32; 9] = [0.0, 0.45, 0.6, 0.7, 0.78, 0.85, 0.9, 0.95, 1.0];
    let mut counts = [[0; ZONES]; ZONES];
    for (row, ours) in counts.iter_mut().zip(&own.zones) {
        for (count, theirs) in row.iter_mut().zip(&other.zones) {
            *count = (*ours & *theirs).count() as i32;
        }
    }
    for (index, &count) in counts.as_flattened().iter().enumerate() {
        let is_near = index / ZONES < 3 || index % ZONES < 3;
        inputs.set(
            index,
            count as f32 * if is_near { 1.0 / 8.0 } else { 1.0 / 16.0 },
        );
    }
    let mut next = ZONES * ZONES;
    for (side, own, other) in [(position.side, own, other), (!position.side, other, own)] {
        for value in side_inputs(position, side, own, other) {
            inputs.set(next, value);
            next += 1;
        }
        for piece in pieces_in(position.hands[side.index()]) {
            let freedom = FREEDOM[usize::from(own.places[piece]).min(FREEDOM.len() - 1)];
            inputs.set(next + 2 * piece, 0.25);
            inputs.set(next + 2 * piece + 1, 0.5 * freedom);
        }
        next += 2 * PIECES;
    }
    inputs.set(next, position.margin() as f32 / 4.0);
}
