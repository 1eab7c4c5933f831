//! Refining the prior on the moves that the search tries.
//!
//! Most nodes are unlike the positions of a game: a bad move has just been made, and any reply
//! that punishes it will do. So the engine searches with the prior, and each weight moves by
//! AdaGrad until its moves refute their nodes as often as the search expects.

use std::path::PathBuf;

use serde::Serialize;
use tsurara_engine::prior::{Prior, Trial};
use tsurara_engine::search::Limits;
use tsurara_engine::{Engine, Game};

use super::adagrad::AdaGrad;
use super::corpus::Corpus;
use super::spread::Spread;
use super::{Error, model};

const NODES: u64 = 20_000;
const HASH_MB: usize = 2;
/// One ply in this many is searched. It is odd, so that both players take turns.
const STRIDE: usize = 9;
/// A position with a greater lead is decided.
const MOST_LEAD: u16 = 2000;

const LEARNING_RATE: f32 = 0.1;
const FIRST_SQUARES: f32 = 4.0;
/// About what a change of the prior adds to the logarithm of a move's odds, through its score and
/// its place in the order.
const LEVERAGE: f32 = 0.5;
/// Deep nodes are few but matter more, so a trial counts by its depth, up to this.
const DEPTHS: usize = 8;
const TYPICAL_DEPTH: f32 = 3.0;
const CIRCUMSTANCES: usize = 16;

/// A refined prior.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Refined {
    /// The searches made.
    pub searches: u64,
    /// The moves learnt from.
    pub moves: u64,
    /// Those of them that refuted their nodes.
    pub refutations: u64,
    /// The file.
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

struct Learner {
    weights: AdaGrad,
    /// What turns a doubt into odds: a shift for each depth and circumstance, and a scale. They
    /// take up the errors that have nothing to do with the prior.
    shifts: AdaGrad,
    scale: AdaGrad,
}

impl Learner {
    fn new(prior: &Prior) -> Self {
        let fit = |values| AdaGrad::new(values, LEARNING_RATE, FIRST_SQUARES);
        Self {
            weights: fit(prior.weights()),
            shifts: fit(vec![0.0; DEPTHS * CIRCUMSTANCES]),
            scale: fit(vec![1.0]),
        }
    }

    /// Learns from the `trials` of a search with the present weights.
    fn learn(&mut self, trials: &[Trial]) {
        let before = self.weights.values.clone();
        for trial in trials {
            let depth = (trial.depth as usize).clamp(1, DEPTHS);
            let shift = (trial.circumstances.iter())
                .fold(depth - 1, |index, &holds| 2 * index + usize::from(holds));
            let change = |&index: &usize| self.weights.values[index] - before[index];
            let odds = self.shifts.values[shift] - self.scale.values[0] * trial.doubt
                + LEVERAGE * trial.weights.iter().map(change).sum::<f32>();
            let slope =
                (model::sigmoid(odds) - f32::from(trial.refuted)) * depth as f32 / TYPICAL_DEPTH;
            self.shifts.step(shift, slope);
            self.scale.step(0, -slope * trial.doubt);
            for &index in &trial.weights {
                self.weights.step(index, slope);
            }
        }
    }
}

/// Goes on from the built-in prior, in up to `searches` searches of positions from `samples`.
pub fn refine(samples: &[PathBuf], searches: u64) -> Result<Refined, Error> {
    let mut engine =
        Engine::new(HASH_MB).map_err(|_| Error::Invalid("there is not enough memory"))?;
    let mut learner = Learner::new(&Prior::built_in());
    let mut spread = Spread::default();
    let mut refined = Refined {
        searches: 0,
        moves: 0,
        refutations: 0,
        bytes: Vec::new(),
    };
    for entry in Corpus::mixed(samples)?.games()? {
        let mut plies = 0;
        entry?.game.for_each(|position, ply| {
            let is_open = ply
                .score
                .is_some_and(|score| score.unsigned_abs() <= MOST_LEAD);
            plies += usize::from(is_open);
            if is_open && plies % STRIDE == 0 && refined.searches < searches {
                let prior = Prior::new(&learner.weights.values);
                let trials =
                    engine.try_prior(&Game::new(position.clone()), &Limits::nodes(NODES), &prior);
                learner.learn(&trials);
                spread.add(position);
                refined.searches += 1;
                refined.moves += trials.len() as u64;
                refined.refutations += trials.iter().filter(|trial| trial.refuted).count() as u64;
            }
        });
        if refined.searches == searches {
            break;
        }
    }
    if refined.moves == 0 {
        return Err(Error::Invalid("the samples have no position to search"));
    }
    spread.restore(&mut learner.weights.values, &Prior::built_in().weights());
    refined.bytes = Prior::new(&learner.weights.values).to_bytes();
    Ok(refined)
}

#[cfg(test)]
mod tests {
    use super::{Corpus, Learner, Prior, STRIDE, Spread, Trial, refine};
    use crate::network::tests::samples;

    #[test]
    fn a_refined_prior_has_other_weights_on_the_same_scale() {
        let (_folder, paths) = samples(1);
        let corpus = Corpus::open(&paths).unwrap();
        let game = corpus.games().unwrap().next().unwrap().unwrap().game;
        let (mut spread, mut scored) = (Spread::default(), 0);
        game.for_each(|position, ply| {
            scored += usize::from(ply.score.is_some());
            if scored == STRIDE {
                spread.add(position);
            }
        });
        let files = [
            refine(&paths, 1).unwrap().bytes,
            Prior::built_in().to_bytes(),
        ];
        assert!(files[0] != files[1]);
        let [(mean, deviation), (old_mean, old_deviation)] = files.map(|file| {
            let pairs = file.as_chunks().0.iter().skip(b"TSRPRIO\x01".len() / 2);
            let weights: Vec<f32> = pairs.map(|&pair| i16::from_le_bytes(pair).into()).collect();
            spread.measure(&weights).unwrap()
        });
        let drift = (mean - old_mean).abs() + (deviation - old_deviation).abs();
        assert!(drift < 0.01 * old_deviation, "{drift} of {old_deviation}");
    }

    #[test]
    fn a_weight_follows_its_own_moves_and_not_the_search_s_optimism() {
        let trial = |index: usize| Trial {
            weights: vec![index % 2],
            doubt: 0.0,
            depth: 3,
            circumstances: [false; 4],
            // One in 5 of the first weight's moves, and one in 25 of the second's.
            refuted: index.is_multiple_of(10) || index % 50 == 1,
        };
        let mut learner = Learner::new(&Prior::new(&[0.0; 2]));
        learner.learn(&(0..100_000).map(trial).collect::<Vec<_>>());
        let gap = learner.weights.values[0] - learner.weights.values[1];
        // The odds are 1 to 4 and 1 to 24.
        assert!((gap * super::LEVERAGE - 6_f32.ln()).abs() < 0.2, "{gap}");
        assert!(learner.shifts.values.iter().any(|&shift| shift < -1.0));
    }
}
