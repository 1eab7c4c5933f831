//! Keeping a refined prior on the scale of the one that it began as.
//!
//! Refining spreads the moves' sums and lowers them. The search's constants are tuned to the old
//! sums, so it would prune far too much.

use tsurara_engine::Position;
use tsurara_engine::prior::{DESTINATIONS, TABLE_LENGTH};

use super::rivals::Rivals;

/// The quiet moves of about a thousand positions.
const MOST_MOVES: usize = 50_000;

/// Moves by which two priors are compared. They are all the quiet moves of some positions, since
/// those that a search tries are picked by one of the priors.
#[derive(Default)]
pub(super) struct Spread(Rivals);

impl Spread {
    pub(super) fn add(&mut self, position: &Position) {
        if self.0.count() < MOST_MOVES {
            self.0.add(position, None, false);
        }
    }

    /// The mean and the standard deviation of the moves' sums, unless all are the same.
    pub(super) fn measure(&self, weights: &[f32]) -> Option<(f64, f64)> {
        let sums = (self.0.iter()).map(|mv| {
            mv.iter()
                .map(|&index| f64::from(weights[index]))
                .sum::<f64>()
        });
        let count = self.0.count() as f64;
        let mean = sums.clone().sum::<f64>() / count;
        let variance = sums.map(|sum| (sum - mean).powi(2)).sum::<f64>() / count;
        (variance > 0.0).then(|| (mean, variance.sqrt()))
    }

    /// Scales and shifts `weights` until their sums have the mean and deviation of `old`'s. The
    /// order of moves stays.
    pub(super) fn restore(&self, weights: &mut [f32], old: &[f32]) {
        let Some(((mean, deviation), (old_mean, old_deviation))) =
            self.measure(weights).zip(self.measure(old))
        else {
            return;
        };
        let scale = old_deviation / deviation;
        let shift = (old_mean - scale * mean) as f32;
        weights
            .iter_mut()
            .for_each(|weight| *weight *= scale as f32);
        for table in weights.chunks_mut(TABLE_LENGTH) {
            table[DESTINATIONS]
                .iter_mut()
                .for_each(|weight| *weight += shift);
        }
    }
}

#[cfg(test)]
mod tests {
    use tsurara_engine::Game;
    use tsurara_engine::prior::Prior;

    use super::Spread;

    #[test]
    fn a_prior_that_was_only_stretched_and_lowered_gets_its_sums_back() {
        let game: Game = "startpos moves 7g7f 3c3d 8h2b+ 3a2b".parse().unwrap();
        let mut spread = Spread::default();
        spread.add(game.position());
        let sum =
            |weights: &[f32], mv: &[usize]| mv.iter().map(|&index| weights[index]).sum::<f32>();
        let old = Prior::built_in().weights();
        let mut weights: Vec<_> = old.iter().map(|weight| 1.5 * weight).collect();
        // Each move begins with one weight for its origin or its count in hand.
        for mv in spread.0.iter() {
            weights[mv[0]] = 1.5 * old[mv[0]] - 2.0;
        }
        spread.restore(&mut weights, &old);
        assert!(spread.0.count() > 50);
        for mv in spread.0.iter() {
            assert!((sum(&weights, mv) - sum(&old, mv)).abs() < 1e-3);
        }
    }
}
