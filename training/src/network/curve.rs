//! Fitting the curve that turns scores into win rates.

use std::path::PathBuf;

use serde::Serialize;
use tsurara_engine::Rules;

use super::Error;
use super::corpus::Corpus;

/// Beyond this, scores say little more than that the game is decided.
const WIDEST_SCORE: i16 = 4000;
const SCALES: std::ops::Range<f64> = 10.0..20_000.0;
const BISECTIONS: u32 = 40;

/// The logistic curve that fits one game best: a score `s` wins `1 / (1 + exp(-s / scale))`.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Curve {
    /// The score that wins 73%.
    pub scale: f64,
    /// The positions behind the fit.
    pub positions: u64,
}

/// The curve of each game; none where the samples have no position of it.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Curves {
    /// With no freeze left.
    pub ordinary: Option<Curve>,
    /// With freezes left.
    pub freeze: Option<Curve>,
}

/// For each score, the number of positions and the sum of their results.
pub(super) struct Tally(Vec<(f64, f64)>);

impl Tally {
    pub(super) fn new() -> Self {
        Self(vec![(0.0, 0.0); 2 * WIDEST_SCORE as usize + 1])
    }

    pub(super) fn add(&mut self, score: i16, result: f64) {
        if let Some((count, total)) = usize::try_from(i32::from(score) + i32::from(WIDEST_SCORE))
            .ok()
            .and_then(|index| self.0.get_mut(index))
        {
            *count += 1.0;
            *total += result;
        }
    }

    /// The scale of greatest likelihood, where the likelihood's slope changes sign.
    pub(super) fn fit(&self) -> Option<Curve> {
        let positions = self.0.iter().map(|&(count, _)| count as u64).sum();
        let overconfidence = |scale: f64| -> f64 {
            let scores = (-WIDEST_SCORE..).map(f64::from);
            scores
                .zip(&self.0)
                .map(|(score, (count, total))| {
                    score * (count / (1.0 + (-score / scale).exp()) - total)
                })
                .sum()
        };
        let (mut low, mut high) = (SCALES.start, SCALES.end);
        for _ in 0..BISECTIONS {
            let middle = f64::midpoint(low, high);
            *(if overconfidence(middle) > 0.0 {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        (positions > 0).then_some(Curve {
            scale: low,
            positions,
        })
    }
}

/// Fits both curves to `samples`, which are files of samples or self-play folders.
pub fn fit(samples: &[PathBuf]) -> Result<Curves, Error> {
    let (mut ordinary, mut freeze) = (Tally::new(), Tally::new());
    for entry in Corpus::open(samples)?.games()? {
        let game = entry?.game;
        game.for_each(|position, ply| {
            let result = game
                .winner
                .map_or(0.5, |winner| f64::from(winner == position.side_to_move()));
            let tally = if Rules::of(position) == Rules::Ordinary {
                &mut ordinary
            } else {
                &mut freeze
            };
            ply.score
                .into_iter()
                .for_each(|score| tally.add(score, result));
        });
    }
    Ok(Curves {
        ordinary: ordinary.fit(),
        freeze: freeze.fit(),
    })
}
