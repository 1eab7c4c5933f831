//! Fitting the prior, by which the search orders its moves, to the moves chosen in self-play.
//!
//! It is one pass of AdaGrad over a softmax. A freeze competes with all other freezes, and a quiet
//! move with all other quiet moves.

use std::path::PathBuf;

use serde::Serialize;
use tsurara_engine::prior::{Prior, TABLE_LENGTH, TABLES};
use tsurara_engine::{Position, Square, Turn};

use super::Error;
use super::adagrad::AdaGrad;
use super::corpus::Corpus;
use super::rivals::Rivals;
use tsurara_selfplay::{MATE_SCORE, MOST_CENTIPAWNS};

const LEARNING_RATE: f32 = 0.15;
const FIRST_SQUARES: f32 = 1.0;
/// A move whose weights add up to 0 has this logarithm of its probability.
const BASE: f32 = -4.0;
/// Pulls the probabilities' sum towards 1, so that the search can use them without finding it.
const NORMALISATION: f32 = 0.1;
/// A slope below this is not worth the memory traffic.
const NEGLIGIBLE: f32 = 1e-4;

/// A fitted prior.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fitted {
    /// The moves learnt from.
    pub moves: u64,
    /// The mean of minus the logarithm of each one's probability, before it was learnt from.
    pub loss: f64,
    /// The same if all moves were equally likely.
    pub uniform_loss: f64,
    /// The file.
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

struct Learner {
    weights: AdaGrad,
    /// Kept for its memory.
    rivals: Rivals,
}

impl Learner {
    /// Learns that `turn` was chosen. Returns its loss and the number of its rivals.
    fn learn(
        &mut self,
        position: &Position,
        last: Option<Square>,
        turn: Turn,
    ) -> Option<(f32, usize)> {
        self.rivals.clear();
        let moves = self.rivals.add(position, last, turn.freeze.is_some());
        let chosen = moves.iter().position(|&mv| mv == turn.mv)?;
        let add = |sum, &index: &usize| sum + self.weights.values[index];
        let odds: Vec<f32> = (self.rivals.iter())
            .map(|indices| indices.iter().fold(BASE, add).exp())
            .collect();
        let total: f32 = odds.iter().sum();
        let scale = (1.0 + NORMALISATION * total.ln()) / total;
        for (number, indices) in self.rivals.iter().enumerate() {
            let slope = odds[number] * scale - f32::from(number == chosen);
            for &index in indices.iter().filter(|_| slope.abs() >= NEGLIGIBLE) {
                self.weights.step(index, slope);
            }
        }
        Some(((total / odds[chosen]).ln(), moves.len()))
    }
}

/// Fits a prior to `samples`, which are files of samples or self-play folders.
pub fn fit(samples: &[PathBuf]) -> Result<Fitted, Error> {
    let mut learner = Learner {
        weights: AdaGrad::new(
            vec![0.0; TABLES * TABLE_LENGTH],
            LEARNING_RATE,
            FIRST_SQUARES,
        ),
        rivals: Rivals::default(),
    };
    let (mut moves, mut loss, mut uniform_loss) = (0, 0.0, 0.0);
    for entry in Corpus::mixed(samples)?.games()? {
        let mut last = None;
        entry?.game.for_each(|position, ply| {
            // A mated player's moves are arbitrary, and a mate in one is found without the prior.
            let teaches = |score| (-MOST_CENTIPAWNS..MATE_SCORE - 1).contains(&score);
            if ply.score.is_some_and(teaches)
                && let Some((own, rivals)) = learner.learn(position, last, ply.turn)
            {
                moves += 1;
                loss += f64::from(own);
                uniform_loss += (rivals as f64).ln();
            }
            last = Some(ply.turn.mv.to());
        });
    }
    if moves == 0 {
        return Err(Error::Invalid("the samples have no move to learn from"));
    }
    Ok(Fitted {
        moves,
        loss: loss / moves as f64,
        uniform_loss: uniform_loss / moves as f64,
        bytes: Prior::new(&learner.weights.values).to_bytes(),
    })
}
