//! The `nn.bin` networks that players keep for other engines: `K+P` and `HalfKP`.
//!
//! Both views' sums are clipped to bytes and pass through two small hidden layers.

mod dense;
mod file;
mod inputs;
#[cfg(test)]
mod tests;

use std::fmt;
use std::num::NonZeroU8;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

pub use file::ClassicError;

use super::accumulators::{Accumulators, Transformer};
use super::{Block, LANES, apply_rows};
use crate::search::Score;
use crate::{Color, Position, Square, cpu};
use dense::Dense;
use file::Shape;
use inputs::{Features, View};

/// The highest value that a layer passes on.
const MAX_ACTIVATION: i16 = 127;
/// A hidden layer's sums are shifted right by this.
const HIDDEN_SHIFT: u32 = 6;
const MAX_WIDTH: usize = 1024;
/// A pawn in these networks' unit, and in the search's.
const PAWN: [Score; 2] = [90, 100];

/// A network in the format of YaneuraOu's `nn.bin`, such as Suisho or Háo. Clones share the
/// weights.
///
/// ```
/// use tsurara_engine::network::{Classic, ClassicError};
///
/// assert_eq!(Classic::from_bytes(b"not a network").err(), Some(ClassicError::NotANetwork));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Classic {
    pub(crate) layers: Arc<Layers>,
    scale: NonZeroU8,
}

impl Classic {
    /// The usual `FV_SCALE`. Suisho's networks ask for 24.
    pub const DEFAULT_SCALE: NonZeroU8 = NonZeroU8::new(16).unwrap();

    /// This network with its output divided by another `FV_SCALE`.
    #[must_use]
    pub fn with_scale(self, scale: NonZeroU8) -> Self {
        Self { scale, ..self }
    }

    /// Its `FV_SCALE`.
    pub fn scale(&self) -> NonZeroU8 {
        self.scale
    }

    /// A checksum of its file, which serves to tell networks apart.
    pub fn checksum(&self) -> u32 {
        self.layers.checksum
    }

    /// The score for the side to move, in the network's own unit, in which a pawn is 90. It takes
    /// no account of freezes.
    pub fn evaluate(&self, position: &Position) -> Score {
        let mut accumulators = Accumulators::new(Arc::clone(&self.layers));
        accumulators.start(position);
        accumulators.output(position) / Score::from(self.scale.get())
    }

    /// An output as a score of the search.
    #[inline(always)]
    pub(crate) fn to_score(&self, output: i32) -> Score {
        (output / Score::from(self.scale.get())).saturating_mul(PAWN[1]) / PAWN[0]
    }
}

/// The shape, as in `HalfKP 256x2-32-32`.
impl fmt::Display for Classic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.layers.shape.fmt(f)
    }
}

impl fmt::Debug for Classic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Classic({self}, {:08x}, FV_SCALE {})",
            self.checksum(),
            self.scale
        )
    }
}

/// The weights.
#[derive(PartialEq, Eq)]
pub(crate) struct Layers {
    checksum: u32,
    shape: Shape,
    biases: Vec<Block>,
    rows: Vec<Block>,
    hidden: [Dense; 2],
    output_bias: i32,
    output_weights: [i8; dense::MAX_OUTPUTS],
}

impl Layers {
    #[inline(always)]
    fn rows_at(&self, anchor: Square) -> &[Block] {
        &self.rows[self.shape.features.first_row(anchor) * self.blocks()..]
    }

    /// The output, given the sums of the mover's view and of the opponent's.
    #[inline(always)]
    fn output(&self, sums: [&[Block]; 2]) -> i32 {
        // An array for the widest network would have to be zeroed first.
        let mut clipped = SmallVec::<[[u8; LANES]; 2 * MAX_WIDTH / LANES]>::new();
        for sums in sums {
            for block in sums {
                let mut bytes = [0; LANES];
                for (byte, sum) in bytes.iter_mut().zip(&block.0) {
                    *byte = (*sum).clamp(0, MAX_ACTIVATION) as u8;
                }
                clipped.push(bytes);
            }
        }
        let first = self.hidden[0].activate(clipped.as_flattened());
        let second = self.hidden[1].activate(&first);
        // A `fold` would not be inlined, and so not be compiled for AVX2.
        let mut sum = self.output_bias;
        for (&input, &weight) in second.iter().zip(&self.output_weights) {
            sum = sum.wrapping_add(i32::from(input) * i32::from(weight));
        }
        sum
    }
}

impl Transformer for Layers {
    type View = View;

    #[inline(always)]
    fn blocks(&self) -> usize {
        self.biases.len()
    }

    #[inline(always)]
    fn view(&self, position: &Position, color: Color) -> View {
        View::new(self.shape.features, position, color)
    }

    #[inline(always)]
    fn follows_king(&self) -> bool {
        self.shape.features == Features::HalfKp
    }

    fn write_base(&self, anchor: Square, missing: u32, sums: &mut [Block]) -> Score {
        sums.copy_from_slice(&self.biases);
        for _ in 0..missing {
            apply_rows(
                self.rows_at(anchor),
                [&[inputs::MISSING], &[]],
                sums,
                0..self.blocks(),
                0,
            );
        }
        0
    }

    #[inline(always)]
    fn apply(
        &self,
        view: View,
        changes: [&[u16]; 2],
        sums: &mut [Block],
        source: Range<usize>,
        target: usize,
    ) -> Score {
        apply_rows(self.rows_at(view.anchor), changes, sums, source, target);
        0
    }
}

impl Accumulators<Layers> {
    /// The unscaled output for `position`, the last one pushed.
    pub(crate) fn output(&mut self, position: &Position) -> i32 {
        cpu::fast(
            #[inline(always)]
            || {
                let (layers, sums, _) = self.catch_up(position);
                layers.output(sums)
            },
        )
    }
}
