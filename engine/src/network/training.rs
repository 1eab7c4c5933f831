//! What the trainer needs. It changes with the network's design, and is not a stable interface.

pub use super::features::{
    ROWS, VERSION, ViewRows, material_terms, output_index, rows, rows_of_version, unseen_freezes,
};
use super::file::{check_width, to_blocks};
use super::{ACTIVATION_ONE, Block, FINE_BITS, LANES, Network, NetworkError, OUTPUT_ONE};

/// The score of an output of 1.
pub const SCORE_ONE: f32 = super::SCORE_ONE as f32;
/// How many sets of output weights there are.
pub const OUTPUTS: usize = super::OUTPUTS;
/// The largest output weight that survives quantisation.
pub const MAX_OUTPUT_WEIGHT: f32 = i8::MAX as f32 / OUTPUT_ONE as f32;
/// The largest row weight. A view's sum has room for 32 of these, where training takes it to 2 or 3.
pub const MAX_ROW_WEIGHT: f32 = 1.0;
const ROW_ONE: i16 = ACTIVATION_ONE << FINE_BITS;

/// A network in floating point, in units of its output.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// The lanes in a view.
    pub width: usize,
    /// `ROWS` times `width`.
    pub rows: Vec<f32>,
    /// One for each row.
    pub direct: Vec<f32>,
    /// `OUTPUTS` times twice `width`.
    pub outputs: Vec<f32>,
    /// One for each output.
    pub biases: Vec<f32>,
}

impl Weights {
    /// All zero.
    pub fn zero(width: usize) -> Result<Self, NetworkError> {
        check_width(width)?;
        let zeros = |count| vec![0.0; count];
        Ok(Self {
            width,
            rows: zeros(ROWS * width),
            direct: zeros(ROWS),
            outputs: zeros(OUTPUTS * 2 * width),
            biases: zeros(OUTPUTS),
        })
    }

    /// The nearest quantised network.
    pub fn quantise(&self) -> Network {
        let round = |values: &[f32], one: f32, limit: f32| -> Vec<i16> {
            values
                .iter()
                .map(|value| (value.clamp(-limit, limit) * one).round() as i16)
                .collect()
        };
        let biases = round(&self.biases, SCORE_ONE, f32::MAX);
        Network {
            blocks: self.width / LANES,
            rows: to_blocks(&round(&self.rows, ROW_ONE.into(), MAX_ROW_WEIGHT)),
            direct: round(&self.direct, SCORE_ONE, f32::MAX),
            outputs: to_blocks(&round(&self.outputs, OUTPUT_ONE.into(), MAX_OUTPUT_WEIGHT)),
            biases: std::array::from_fn(|output| biases[output]),
            checksum: 0,
        }
        .with_checksum()
    }
}

impl From<&Network> for Weights {
    fn from(network: &Network) -> Self {
        let lanes = |blocks: &[Block], one: i16| {
            blocks
                .iter()
                .flat_map(|block| block.0)
                .map(|value| f32::from(value) / f32::from(one))
                .collect()
        };
        let scores = |values: &[i16]| {
            values
                .iter()
                .map(|&value| f32::from(value) / SCORE_ONE)
                .collect()
        };
        Self {
            width: network.blocks * LANES,
            rows: lanes(&network.rows, ROW_ONE),
            direct: scores(&network.direct),
            outputs: lanes(&network.outputs, OUTPUT_ONE),
            biases: scores(&network.biases),
        }
    }
}
