//! The efficiently updatable neural network (NNUE) that evaluates both games.
//!
//! Each player's view of the position selects a few dozen input rows. Their sums pass through a
//! squared, clipped ReLU to one output, chosen by who still has freezes. Each row also adds a
//! direct term, which carries material past the clipping. [`Classic`] is another design: the
//! `nn.bin` that players keep for other engines.
//!
//! ```
//! use tsurara_engine::network::{Network, NetworkError};
//!
//! assert_eq!(Network::from_bytes(b"not a network").err(), Some(NetworkError::NotANetwork));
//! ```

mod accumulators;
mod ban;
mod classic;
mod features;
mod file;
mod items;
mod tactics;
#[cfg(test)]
mod tests;
mod threats;
#[doc(hidden)]
pub mod training;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

pub(crate) use accumulators::Accumulators;
pub(crate) use classic::Layers;
pub use classic::{Classic, ClassicError};
pub use file::NetworkError;

use crate::position::Coverage;
use crate::search::Score;
use crate::{Color, Position, Square, cpu};
use accumulators::Transformer;
use features::View;
use items::Rows;

/// A width is a multiple of this many lanes, which AVX2 holds in eight registers.
const LANES: usize = 128;
/// An activation of 1 in the quantised network.
const ACTIVATION_ONE: i16 = 255;
/// Rows and their sums have this many bits more than an activation. Most weights are smaller than
/// its last bit, and a run of training moves them by less still.
const FINE_BITS: u32 = 2;
/// An output weight of 1. Weights stay within a byte, so that one times an activation fits `i16`.
const OUTPUT_ONE: i16 = 64;
/// The score of an output of 1.
const SCORE_ONE: Score = 800;
/// One set of output weights for each combination of players who have freezes.
const OUTPUTS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Block([i16; LANES]);

impl Block {
    const ZERO: Self = Self([0; LANES]);

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
    }

    #[inline(always)]
    fn subtract(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].wrapping_sub(other.0[lane]);
        }
    }

    /// The weighted sum of the squared, clipped lanes. It cannot overflow.
    #[inline(always)]
    fn activate(&self, weights: &Self) -> i32 {
        let mut sum = 0_i32;
        for lane in 0..LANES {
            let active = (self.0[lane] >> FINE_BITS).clamp(0, ACTIVATION_ONE);
            sum = sum.wrapping_add(
                i32::from(active.wrapping_mul(weights.0[lane])).wrapping_mul(active.into()),
            );
        }
        sum
    }
}

/// Takes the blocks of `sums` in `source`, adds and removes `rows`, and writes the result from
/// `target` on.
#[inline(always)]
fn apply_rows(
    rows: &[Block],
    [added, removed]: [&[u16]; 2],
    sums: &mut [Block],
    source: Range<usize>,
    target: usize,
) {
    let blocks = source.len();
    for (block, from) in source.enumerate() {
        let row = |row: u16| &rows[usize::from(row) * blocks + block];
        let mut total = sums[from];
        for &index in added {
            total.add(row(index));
        }
        for &index in removed {
            total.subtract(row(index));
        }
        sums[target + block] = total;
    }
}

/// A quantised network.
#[derive(Clone, PartialEq, Eq)]
pub struct Network {
    /// The width, in blocks.
    blocks: usize,
    rows: Vec<Block>,
    /// Each row's direct term, as a score.
    direct: Vec<i16>,
    /// For each output, the weights of the mover's view and then of the opponent's.
    outputs: Vec<Block>,
    /// For each output, as a score.
    biases: [i16; OUTPUTS],
    /// That of the file that it was read from, or else of the one that it makes.
    checksum: u32,
}

impl Network {
    pub(crate) fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Arc::new(
                Network::from_bytes(include_bytes!("built-in.nnue"))
                    .expect("the built-in network is sound"),
            )
        });
        Arc::clone(&BUILT_IN)
    }

    /// The score for the side to move, computed afresh.
    pub fn evaluate(&self, position: &Position) -> Score {
        cpu::fast(
            #[inline(always)]
            || self.evaluate_afresh(position),
        )
    }

    #[inline(always)]
    fn evaluate_afresh(&self, position: &Position) -> Score {
        let mut sums = vec![Block::ZERO; 2 * self.blocks];
        let (ours, theirs) = sums.split_at_mut(self.blocks);
        let us = position.side_to_move();
        let direct = self.add_view(position, us, ours) - self.add_view(position, !us, theirs);
        self.output(position, &position.coverage(), [ours, theirs], direct)
    }

    /// Adds the pieces and freezes in `color`'s view to `sums`, and returns their direct term.
    #[inline(always)]
    fn add_view(&self, position: &Position, color: Color, sums: &mut [Block]) -> Score {
        let view = View::new(position, color);
        self.apply(
            view,
            [
                view.all_rows::<{ features::MOST_KEPT }>(position)
                    .as_slice(),
                &[],
            ],
            sums,
            0..self.blocks,
            0,
        )
    }

    #[inline(always)]
    fn direct_sum(&self, rows: &[u16]) -> Score {
        rows.iter()
            .map(|&row| Score::from(self.direct[usize::from(row)]))
            .sum()
    }

    /// The score, given the mover's and the opponent's sums without the tactics, and the
    /// difference of their direct terms.
    #[inline(always)]
    fn output(
        &self,
        position: &Position,
        coverage: &Coverage,
        sums: [&[Block]; 2],
        direct: Score,
    ) -> Score {
        const ONE: i64 = ACTIVATION_ONE as i64 * ACTIVATION_ONE as i64 * OUTPUT_ONE as i64;
        let mut tactics = [Rows::<{ tactics::MOST_ROWS }>::EMPTY; 2];
        tactics::push_rows(position, coverage, &mut tactics);
        let output = features::output_index(position);
        let (mut sum, mut terms) = (0_i64, [0; 2]);
        for side in 0..2 {
            for (block, &(mut total)) in sums[side].iter().enumerate() {
                // Found again for each block, which costs less than a loop of its own.
                terms[side] = 0;
                for &row in tactics[side].as_slice() {
                    total.add(&self.rows[usize::from(row) * self.blocks + block]);
                    terms[side] += Score::from(self.direct[usize::from(row)]);
                }
                let weights = &self.outputs[(2 * output + side) * self.blocks + block];
                sum += i64::from(total.activate(weights));
            }
        }
        (sum * i64::from(SCORE_ONE) / ONE) as Score
            + Score::from(self.biases[output])
            + (direct + terms[0] - terms[1]) / 2
            + features::unseen_freezes(position)
    }
}

impl Transformer for Network {
    type View = View;

    #[inline(always)]
    fn blocks(&self) -> usize {
        self.blocks
    }

    #[inline(always)]
    fn view(&self, position: &Position, color: Color) -> View {
        View::new(position, color)
    }

    #[inline(always)]
    fn follows_king(&self) -> bool {
        true
    }

    fn write_base(&self, _: Square, _: u32, sums: &mut [Block]) -> Score {
        sums.copy_from_slice(&self.rows[features::CONSTANT * self.blocks..][..self.blocks]);
        self.direct[features::CONSTANT].into()
    }

    #[inline(always)]
    fn apply(
        &self,
        _: View,
        changes: [&[u16]; 2],
        sums: &mut [Block],
        source: Range<usize>,
        target: usize,
    ) -> Score {
        apply_rows(&self.rows, changes, sums, source, target);
        self.direct_sum(changes[0]) - self.direct_sum(changes[1])
    }
}

impl Accumulators<Network> {
    /// The score of `position`, the last one pushed, for its side to move.
    pub(crate) fn evaluate(&mut self, position: &Position, coverage: &Coverage) -> Score {
        cpu::fast(
            #[inline(always)]
            || {
                let (network, sums, direct) = self.catch_up(position);
                network.output(position, coverage, sums, direct)
            },
        )
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Network {{ width: {}, checksum: {:08x} }}",
            self.blocks * LANES,
            self.checksum()
        )
    }
}
