//! The merit of a move: the sum of what its cells are worth to it.
//!
//! A cell is worth one thing when it is covered, another when it lies along the piece's edge, and
//! a third when it becomes a corner. Each worth is a sum of learnt weights, one for each of a few
//! descriptions of the cell's surroundings.

use std::sync::LazyLock;

use super::pieces::{CATALOGUE, PIECES, Shape};
use super::position::{Fitter, Move, Position, pieces_in};
use super::survey::{Reach, Survey, spread};
use crate::duel::grid::{Grid, STRIDE};
use crate::duel::think::Ranking;

const CELLS: usize = 256;
const ROW: usize = STRIDE as usize;
const DESCRIPTIONS: usize = 7;
/// Covered, edge and corner, and one unused to fill a vector.
const ROLES: usize = 4;
/// The number of own pieces on the board with which each phase after the first begins.
const PHASE_STARTS: [usize; 2] = [4, 9];
const PHASE_LEN: usize = DESCRIPTIONS * CELLS * ROLES;
const PIECE_WEIGHTS: usize = (PHASE_STARTS.len() + 1) * PHASE_LEN;
pub(super) const WEIGHTS: usize = PIECE_WEIGHTS + PIECES * PIECES;

/// A byte for each cell.
type Plane = [u8; CELLS];
/// A plane with room to look two rows beyond either end.
type Padded = [u8; CELLS + 2 * PAD];
const PAD: usize = 3 * ROW;

/// Each byte's bits as eight bytes.
const SPREAD_BITS: [[u8; 8]; 256] = {
    let (mut table, mut index) = ([[0; 8]; 256], 0);
    while index < 256 * 8 {
        table[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as u8;
        index += 1;
    }
    table
};

#[inline(always)]
fn expand(cells: Grid) -> Padded {
    let mut plane = [0; _];
    for y in 0..CELLS / ROW {
        let halves = cells
            .row(y)
            .to_le_bytes()
            .map(|half| SPREAD_BITS[usize::from(half)]);
        plane[PAD + y * ROW..][..ROW].copy_from_slice(halves.as_flattened());
    }
    plane
}

/// For each cell, the sum of `plane` at the given steps from it.
#[inline(always)]
fn gather<const N: usize>(plane: &Padded, steps: [isize; N]) -> Padded {
    let mut sums = [0; _];
    for cell in PAD..PAD + CELLS {
        for step in steps {
            sums[cell] += plane[cell.wrapping_add_signed(step)];
        }
    }
    sums
}

/// How many of `cells` lie in the 5×5 square around each cell.
#[inline(always)]
fn density(cells: Grid) -> Padded {
    const DOWN: isize = ROW as isize;
    let across = gather(&expand(cells), [-2, -1, 0, 1, 2]);
    gather(&across, [-2 * DOWN, -DOWN, 0, DOWN, 2 * DOWN])
}

#[inline(always)]
fn neighbours(cells: Grid) -> Padded {
    gather(&expand(cells), [-1, 1, -(ROW as isize), ROW as isize])
}

#[inline(always)]
fn zone_numbers(reach: &Reach) -> Padded {
    let [_, z1, z2, z3, z4, z5, z6, z7] = reach.zones;
    let mut numbers = expand(z1 | z3 | z5 | z7);
    let (twos, fours) = (expand(z2 | z3 | z6 | z7), expand(z4 | z5 | z6 | z7));
    for cell in PAD..PAD + CELLS {
        numbers[cell] += 2 * twos[cell] + 4 * fours[cell];
    }
    numbers
}

#[inline(always)]
fn describe(position: &Position, [own, other]: &Survey) -> [Plane; DESCRIPTIONS] {
    let (our_zones, their_zones) = (zone_numbers(own), zone_numbers(other));
    let (our_ways, their_ways) = (neighbours(own.open), neighbours(other.open));
    let our_frontier = density(own.open - own.cover);
    let their_frontier = density(other.open - other.cover);
    let their_cover = density(other.cover);
    let last_move = density(position.last.cells());
    let mut planes = [[0; CELLS]; DESCRIPTIONS];
    for cell in 0..CELLS {
        let at = cell + PAD;
        let (ours, theirs) = (our_zones[at], their_zones[at]);
        // For us: in reach, beyond it, or barred. For them: an anchor, in reach, or neither.
        let our_kind = u8::from(ours > 3) + u8::from(ours > 6);
        let their_kind = u8::from(theirs > 0) + u8::from(theirs > 3);
        let (kinds, contest) = (3 * our_kind + their_kind, 8 * our_kind + theirs);
        let band = |density: u8| density.min(density / 4 + 3);
        planes[0][cell] = 8 * ours + theirs;
        planes[1][cell] = 25 * kinds + 5 * our_ways[at] + their_ways[at];
        planes[2][cell] = 10 * (8 * their_kind + ours) + band(our_frontier[at]);
        planes[3][cell] = 10 * contest + band(their_frontier[at]);
        planes[4][cell] = 10 * contest + band(their_cover[at]);
        planes[5][cell] = 6 * contest + last_move[at];
        planes[6][cell] = 64 * our_kind + PLACES[cell];
    }
    planes
}

/// A cell's distances from the nearer side and from the nearer end of the board.
const PLACES: Plane = {
    const fn inset(at: usize) -> u8 {
        (if at < 7 {
            at
        } else {
            13_usize.saturating_sub(at)
        }) as u8
    }
    let (mut places, mut cell) = ([0; CELLS], 0);
    while cell < CELLS {
        let (x, y) = (inset(cell % ROW), inset(cell / ROW));
        places[cell] = if x < y { 8 * x + y } else { 8 * y + x };
        cell += 1;
    }
    places
};

/// The cells that a shape covers, borders and corners, as steps from its origin plus [`LEAD`].
/// Short lists are filled with a step that lands beyond the board, where nothing has any worth.
struct Stencil {
    covered: [u8; 5],
    edges: [u8; 12],
    corners: [u8; 8],
}

/// Makes the step to the cell above and left of the origin zero.
const LEAD: u8 = STRIDE + 1;

static STENCILS: LazyLock<Vec<Stencil>> = LazyLock::new(|| {
    fn fill<const N: usize>(steps: &[u8]) -> [u8; N] {
        std::array::from_fn(|index| steps.get(index).map_or(u8::MAX, |it| it.wrapping_add(LEAD)))
    }
    let stencil = |shape: &Shape| Stencil {
        covered: fill(&shape.covered),
        edges: fill(&shape.edges),
        corners: fill(&shape.corners),
    };
    CATALOGUE.shapes.iter().map(stencil).collect()
});

/// Where the weights of the cells and of the pieces begin for the side to move.
fn weight_offsets(position: &Position) -> (usize, usize) {
    let played = PIECES - position.hands[position.side.index()].count_ones().max(1) as usize;
    let phase = PHASE_STARTS
        .iter()
        .filter(|&&start| played >= start)
        .count();
    (phase * PHASE_LEN, PIECE_WEIGHTS + played * PIECES)
}

#[inline(always)]
pub(super) fn rank(position: &Position, survey: &Survey, weights: &[f32], ranking: &mut Ranking) {
    if survey[0].cover.is_empty() {
        return ranking.push(Move::PASS.0, 0.0);
    }
    let (cell_weights, piece_weights) = weight_offsets(position);
    let tables = weights[cell_weights..][..PHASE_LEN].as_chunks::<ROLES>().0;
    let planes = describe(position, survey);
    let mut worth = [[0_i16; 2 * CELLS]; 3];
    for cell in spread(survey[0].cover, position.empty()).cells() {
        let cell = usize::from(cell);
        let mut sums = [0.0; ROLES];
        for (index, plane) in planes.iter().enumerate() {
            for (sum, weight) in sums
                .iter_mut()
                .zip(tables[index * CELLS + usize::from(plane[cell])])
            {
                *sum += weight;
            }
        }
        for (worth, sum) in worth.iter_mut().zip(sums) {
            worth[cell + usize::from(LEAD)] = Ranking::units(sum);
        }
    }
    let (catalogue, stencils) = (&*CATALOGUE, &*STENCILS);
    let fitter = Fitter::new(position.room(position.side));
    for piece in pieces_in(position.hands[position.side.index()]) {
        let bias = Ranking::units(weights[piece_weights + piece]);
        for shape in catalogue.of_piece[piece].clone() {
            let stencil = &stencils[shape];
            for origin in fitter.origins(&catalogue.shapes[shape]).cells() {
                let mut merit = bias;
                for (worth, steps) in
                    worth
                        .iter()
                        .zip([&stencil.covered[..], &stencil.edges, &stencil.corners])
                {
                    for &step in steps {
                        merit = merit.wrapping_add(worth[usize::from(origin) + usize::from(step)]);
                    }
                }
                ranking.push_units(Move::new(shape, origin).0, merit);
            }
        }
    }
}

pub(super) fn teach(
    position: &Position,
    survey: &Survey,
    blame: &[(u16, f32)],
    gradient: &mut [f32],
) {
    let (cell_weights, piece_weights) = weight_offsets(position);
    let mut by_cell = [[0.0; ROLES]; CELLS];
    for &(code, factor) in blame {
        let Some((shape, origin)) = Move(code).placement() else {
            continue;
        };
        gradient[piece_weights + usize::from(shape.piece)] += factor;
        for (role, steps) in [&shape.covered, &shape.edges, &shape.corners]
            .into_iter()
            .enumerate()
        {
            for &step in steps {
                by_cell[usize::from(origin.wrapping_add(step))][role] += factor;
            }
        }
    }
    let tables = gradient[cell_weights..][..PHASE_LEN]
        .as_chunks_mut::<ROLES>()
        .0;
    let planes = describe(position, survey);
    for cell in position.empty().cells().map(usize::from) {
        for (index, plane) in planes.iter().enumerate() {
            let totals = &mut tables[index * CELLS + usize::from(plane[cell])];
            totals
                .iter_mut()
                .zip(by_cell[cell])
                .for_each(|(total, factor)| *total += factor);
        }
    }
}
