//! The network in floating point: its prediction, its loss and its gradient.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::{ParallelIterator, ParallelSlice};
use tsurara_engine::cpu;
use tsurara_engine::network::training::{self, SCORE_ONE, Weights};
use tsurara_engine::network::{Network, NetworkError};

use super::data::Sample;
use super::schedule::Schedule;

/// As many lanes as AVX2 can keep in registers while it sums rows.
const GROUP: usize = 64;
/// New weights are this small, so that a new network begins by counting material.
const FIRST_ROW_WEIGHT: f32 = 0.02;
const FIRST_OUTPUT_WEIGHT: f32 = 0.1;
/// The first bias, which puts each lane where its activation has a slope.
const FIRST_BIAS: f32 = 0.25;
const LOSS_CHUNK: usize = 4096;
/// With this factor, the loss of a level position is about its Kullback-Leibler divergence.
const LOSS_SCALE: f32 = 2.0;

pub(super) fn first_weights(
    start: Option<&Network>,
    schedule: &Schedule,
) -> Result<Weights, NetworkError> {
    if let Some(start) = start {
        return Ok(Weights::from(start));
    }
    let mut rng = ChaCha8Rng::seed_from_u64(schedule.seed);
    let mut weights = Weights::zero(schedule.width)?;
    weights
        .rows
        .fill_with(|| rng.random_range(-FIRST_ROW_WEIGHT..FIRST_ROW_WEIGHT));
    weights.rows[..schedule.width].fill(FIRST_BIAS);
    weights.direct = training::material_terms()
        .into_iter()
        .map(|term| term as f32 / SCORE_ONE)
        .collect();
    // What is good in the mover's view is bad in the opponent's.
    let ours: Vec<f32> = (0..schedule.width)
        .map(|_| rng.random_range(-FIRST_OUTPUT_WEIGHT..FIRST_OUTPUT_WEIGHT))
        .collect();
    weights.outputs = ours
        .iter()
        .copied()
        .chain(ours.iter().map(|weight| -weight))
        .cycle()
        .take(weights.outputs.len())
        .collect();
    Ok(weights)
}

#[inline(always)]
pub(super) fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// A position's loss. Unlike cross-entropy, it spends little of the network on games that are decided.
fn squared_error(target: f32, predicted: f32) -> f64 {
    (LOSS_SCALE * (predicted - target).powi(2)).into()
}

#[inline(always)]
fn add(total: &mut [f32; GROUP], values: &[f32; GROUP]) {
    for lane in 0..GROUP {
        total[lane] += values[lane];
    }
}

/// The network's output. Leaves the clipped sums of both views in `lanes`.
#[inline(always)]
pub(super) fn predict(weights: &Weights, sample: &Sample, lanes: &mut [f32]) -> f32 {
    let (rows, groups) = (weights.rows.as_chunks::<GROUP>().0, weights.width / GROUP);
    let outputs = weights.outputs[usize::from(sample.output) * lanes.len()..]
        .as_chunks::<GROUP>()
        .0;
    // Partial sums side by side, since a single running sum cannot be vectorised.
    let mut products = [0.0; GROUP];
    for (index, clipped) in lanes.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
        let (mut total, group) = ([0.0; GROUP], index % groups);
        for &row in sample.rows[index / groups].as_slice() {
            add(&mut total, &rows[usize::from(row) * groups + group]);
        }
        for lane in 0..GROUP {
            clipped[lane] = total[lane].clamp(0.0, 1.0);
            products[lane] += clipped[lane] * clipped[lane] * outputs[index][lane];
        }
    }
    let direct = |view: usize| {
        sample.rows[view]
            .as_slice()
            .iter()
            .map(|&row| weights.direct[usize::from(row)])
            .sum::<f32>()
    };
    products.iter().sum::<f32>()
        + weights.biases[usize::from(sample.output)]
        + (direct(0) - direct(1)) / 2.0
        + sample.offset
}

/// Adds the gradient of each sample's loss to `gradient`, and returns the sum of the losses.
pub(super) fn add_gradient(weights: &Weights, samples: &[Sample], gradient: &mut Weights) -> f64 {
    let mut lanes = vec![0.0; 2 * weights.width];
    cpu::fast(
        #[inline(always)]
        || {
            let mut loss = 0.0;
            for sample in samples {
                let predicted = sigmoid(predict(weights, sample, &mut lanes));
                loss += squared_error(sample.target, predicted);
                let steepness = predicted * (1.0 - predicted);
                let error = 2.0 * LOSS_SCALE * (predicted - sample.target) * steepness;
                propagate(weights, sample, &lanes, error, gradient);
            }
            loss
        },
    )
}

/// Spreads `error`, the loss's slope at the output, over the weights.
#[inline(always)]
fn propagate(
    weights: &Weights,
    sample: &Sample,
    lanes: &[f32],
    error: f32,
    gradient: &mut Weights,
) {
    let (start, groups) = (
        usize::from(sample.output) * lanes.len(),
        weights.width / GROUP,
    );
    let outputs = weights.outputs[start..].as_chunks::<GROUP>().0;
    let output_slopes = gradient.outputs[start..].as_chunks_mut::<GROUP>().0;
    let row_slopes = gradient.rows.as_chunks_mut::<GROUP>().0;
    for (index, clipped) in lanes.as_chunks::<GROUP>().0.iter().enumerate() {
        let (mut slopes, group) = ([0.0; GROUP], index % groups);
        let (outputs, output_slopes) = (&outputs[index], &mut output_slopes[index]);
        for lane in 0..GROUP {
            output_slopes[lane] += error * clipped[lane] * clipped[lane];
            let unclipped = if clipped[lane] < 1.0 {
                clipped[lane]
            } else {
                0.0
            };
            slopes[lane] = 2.0 * error * unclipped * outputs[lane];
        }
        for &row in sample.rows[index / groups].as_slice() {
            add(&mut row_slopes[usize::from(row) * groups + group], &slopes);
        }
    }
    for (rows, half) in sample.rows.iter().zip([error / 2.0, -error / 2.0]) {
        rows.as_slice()
            .iter()
            .for_each(|&row| gradient.direct[usize::from(row)] += half);
    }
    gradient.biases[usize::from(sample.output)] += error;
}

pub(super) fn mean_loss(weights: &Weights, samples: &[Sample]) -> f64 {
    let sum = |chunk: &[Sample]| {
        let mut lanes = vec![0.0; 2 * weights.width];
        chunk
            .iter()
            .map(|sample| {
                squared_error(sample.target, sigmoid(predict(weights, sample, &mut lanes)))
            })
            .sum()
    };
    // Summed in order, so that the result does not depend on the scheduling.
    let sums: Vec<f64> = samples.par_chunks(LOSS_CHUNK).map(sum).collect();
    sums.iter().sum::<f64>() / samples.len() as f64
}
