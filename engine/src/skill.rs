//! Playing below full strength.

use crate::search::{Limits, Score};

/// A playing level from 1, which a beginner can beat, to 20, which is full strength.
///
/// A lower level searches fewer nodes, and misjudges positions by more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skill(u8);

/// The nodes that level 1 searches; every five levels multiply them by about six.
const FEWEST_NODES: f64 = 30.0;
const NODE_GROWTH: f64 = 1.45;
/// The greatest misjudgement at level 1, and what each level leaves of it.
const WIDEST_NOISE: f64 = 3000.0;
const NOISE_DECAY: f64 = 0.75;

impl Skill {
    /// Full strength.
    pub const MAX: Self = Self(20);

    /// The given level, if it is from 1 to 20.
    pub fn new(level: u8) -> Option<Self> {
        (1..=Self::MAX.0).contains(&level).then_some(Self(level))
    }

    /// From 1 to 20.
    pub fn level(self) -> u8 {
        self.0
    }

    pub(crate) fn weaken(self, limits: &Limits) -> Limits {
        let mut limits = limits.clone();
        if self < Self::MAX {
            let cap = (FEWEST_NODES * NODE_GROWTH.powi(i32::from(self.0) - 1)) as u64;
            limits.nodes = Some(limits.nodes.map_or(cap, |nodes| nodes.min(cap)));
        }
        limits
    }

    pub(crate) fn noise(self, seed: u64) -> Option<Noise> {
        let width = (WIDEST_NOISE * NOISE_DECAY.powi(i32::from(self.0) - 1)) as u64;
        (self < Self::MAX).then_some(Noise { seed, width })
    }
}

impl Default for Skill {
    fn default() -> Self {
        Self::MAX
    }
}

/// An error in the evaluation that is the same each time a position is seen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Noise {
    seed: u64,
    width: u64,
}

impl Noise {
    pub(crate) fn at(self, key: u64) -> Score {
        const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
        let fraction = (key ^ self.seed).wrapping_mul(MIXER) >> 32;
        ((fraction * 2 * self.width) >> 32) as Score - self.width as Score
    }
}
