//! How fast and how long to train, which depends on where training starts and on how much data it has.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tsurara_engine::network::Network;
use tsurara_engine::network::training::Weights;

use super::Error;

/// Enough positions to teach a trained network more than it forgets at a brisk pace.
const MANY_POSITIONS: u64 = 4_000_000;

/// How to train. What is left open is as in the run being resumed, or else suits `start` and
/// the number of positions.
#[derive(Clone, Debug, Default)]
pub struct Training {
    /// A network to go on from, in place of a new one.
    pub start: Option<Arc<Network>>,
    /// The lanes in each view of a new network: a multiple of 128.
    pub width: Option<usize>,
    /// Passes over the samples.
    pub epochs: Option<u32>,
    /// Positions in each step.
    pub batch_size: Option<usize>,
    /// The first learning rate.
    pub learning_rate: Option<f32>,
    /// How fast the rows shrink, relative to the learning rate. Fewer samples need more.
    pub weight_decay: Option<f32>,
    /// From 0, where a position's target is its own score, to 1, where it is the game's result.
    /// Between them, each later score counts this much of the one before.
    pub lookahead: Option<f32>,
    /// Picks the first weights and the order of the positions.
    pub seed: u64,
}

/// A [`Training`] with nothing left open, as a checkpoint records it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Schedule {
    pub(super) width: usize,
    pub(super) epochs: u32,
    pub(super) batch_size: usize,
    pub(super) learning_rate: f32,
    pub(super) weight_decay: f32,
    pub(super) lookahead: f32,
    pub(super) seed: u64,
}

impl Schedule {
    pub(super) const FOR_NEW: Self = Self {
        width: 128,
        epochs: 4,
        batch_size: 2048,
        learning_rate: 0.002,
        weight_decay: 1.0,
        lookahead: 0.85,
        seed: 0,
    };

    /// A trained network knows more than a few samples can teach again, and at the pace of a new
    /// one it forgets that and learns the samples by heart.
    const FOR_FEW: Self = Self {
        epochs: 1,
        batch_size: 4096,
        learning_rate: 0.0001,
        weight_decay: 0.7,
        lookahead: 0.78,
        ..Self::FOR_NEW
    };

    const FOR_MANY: Self = Self {
        epochs: 2,
        learning_rate: 0.0004,
        weight_decay: 0.3,
        ..Self::FOR_FEW
    };
}

impl Training {
    pub(super) fn check(&self) -> Result<(), Error> {
        self.schedule(None, 0).map(drop)
    }

    pub(super) fn schedule(
        &self,
        resumed: Option<Schedule>,
        positions: u64,
    ) -> Result<Schedule, Error> {
        let usual = resumed.unwrap_or(match self.start {
            Some(_) if positions >= MANY_POSITIONS => Schedule::FOR_MANY,
            Some(_) => Schedule::FOR_FEW,
            None => Schedule::FOR_NEW,
        });
        let schedule = Schedule {
            width: self.width.unwrap_or(usual.width),
            epochs: self.epochs.unwrap_or(usual.epochs),
            batch_size: self.batch_size.unwrap_or(usual.batch_size),
            learning_rate: self.learning_rate.unwrap_or(usual.learning_rate),
            weight_decay: self.weight_decay.unwrap_or(usual.weight_decay),
            lookahead: self.lookahead.unwrap_or(usual.lookahead),
            seed: self.seed,
        };
        let fault = if schedule.epochs == 0 || schedule.batch_size == 0 {
            "training needs at least one epoch, and one position a batch"
        } else if !(schedule.learning_rate > 0.0 && schedule.learning_rate <= 1.0) {
            "the learning rate is above 0 and at most 1"
        } else if !(0.0..1.0).contains(&(schedule.weight_decay * schedule.learning_rate)) {
            "the weight decay is from 0 to the inverse of the learning rate"
        } else if !(0.0..=1.0).contains(&schedule.lookahead) {
            "the lookahead is from 0 to 1"
        } else {
            Weights::zero(schedule.width)?;
            return Ok(schedule);
        };
        Err(Error::Invalid(fault))
    }
}
