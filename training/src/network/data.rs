//! From games to shuffled batches of positions with targets.

use rand::Rng;
use rand::seq::SliceRandom;
use tsurara_engine::Position;
use tsurara_engine::network::training::{self, SCORE_ONE, ViewRows};

use super::corpus::{Corpus, Entry};
use super::schedule::Schedule;
use super::{Error, model};
use tsurara_selfplay::MATE_SCORE;
use tsurara_selfplay::samples::{Ply, SampleGame};

/// How many positions are shuffled together: those of some thousands of games, in 150 MB.
const SHUFFLED: usize = 150_000;
/// A pass reads the files so many times, and takes another part of each game's positions each time.
/// Their targets share the game's luck, which the network would follow if they came together.
const SWEEPS: usize = 4;
/// So many held-out positions measure a loss well.
pub(super) const MOST_VALIDATION: usize = 1 << 16;

/// One position as the network sees it, and the win rate that it should give.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// The mover's view and the opponent's.
    pub(super) rows: [ViewRows; 2],
    pub(super) output: u8,
    /// The part of the evaluation that has no weights.
    pub(super) offset: f32,
    pub(super) target: f32,
}

impl Sample {
    pub(super) fn new(position: &Position, target: f32) -> Self {
        Self {
            rows: training::rows(position),
            output: training::output_index(position) as u8,
            offset: training::unseen_freezes(position) as f32 / SCORE_ONE,
            target,
        }
    }
}

/// Whether the search would ever rely on the evaluation of `position`.
pub(super) fn is_quiet(position: &Position, ply: Ply) -> bool {
    let mates_at_once = ply.score.is_some_and(|score| score >= MATE_SCORE - 1);
    ply.score.is_some()
        && !mates_at_once
        && !position.in_check()
        && position.piece_at(ply.turn.mv.to()).is_none()
}

/// The target for each ply, for its mover: a TD(λ) return over the later scores and the result.
pub(super) fn targets(game: &SampleGame, lookahead: f32) -> Vec<f32> {
    let first = game.start.side_to_move();
    let after_last = if game.plies.len().is_multiple_of(2) {
        first
    } else {
        !first
    };
    let mut later = Some(
        game.winner
            .map_or(0.5, |winner| f32::from(winner == after_last)),
    );
    let mut targets = vec![0.5; game.plies.len()];
    for (target, ply) in targets.iter_mut().zip(&game.plies).rev() {
        // The search did not choose a ply that has no score, so what follows says nothing of the
        // positions before it.
        later = ply.score.map(|score| {
            let own = model::sigmoid(f32::from(score) / SCORE_ONE);
            later.map_or(own, |later| {
                lookahead * (1.0 - later) + (1.0 - lookahead) * own
            })
        });
        *target = later.unwrap_or(*target);
    }
    targets
}

/// Appends those quiet positions of `game` that `takes`, asked once for each, wants.
fn extract(
    game: &SampleGame,
    lookahead: f32,
    mut takes: impl FnMut() -> bool,
    samples: &mut Vec<Sample>,
) {
    let mut targets = targets(game, lookahead).into_iter();
    game.for_each(|position, ply| {
        if let Some(target) = targets
            .next()
            .filter(|_| is_quiet(position, ply) && takes())
        {
            samples.push(Sample::new(position, target));
        }
    });
}

/// The sweeps that it takes to mix so many `positions` of so many `games`.
pub(super) fn sweeps_for(positions: u64, games: u64) -> usize {
    // In a file that is shuffled already, each position is a game.
    if positions <= SHUFFLED as u64 || positions < 2 * games {
        1
    } else {
        SWEEPS
    }
}

/// What a first pass over the samples finds.
pub(super) struct Survey {
    pub(super) positions: u64,
    /// Tells this data from other data.
    pub(super) checksum: u32,
    /// Fewer than [`SWEEPS`] where more would mix no better.
    pub(super) sweeps: usize,
}

pub(super) fn survey(corpus: &mut Corpus) -> Result<Survey, Error> {
    let (mut positions, mut games, mut checksum) = (0, 0, crc32fast::Hasher::new());
    corpus.measure(|entry| {
        let mut quiet = 0;
        entry.game.for_each(|position, ply| {
            quiet += u64::from(is_quiet(position, ply));
            checksum.update(&ply.turn.mv.to_bits().to_le_bytes());
        });
        if !entry.is_held_out {
            positions += quiet;
            games += u64::from(quiet > 0);
        }
    })?;
    Ok(Survey {
        positions,
        checksum: checksum.finalize(),
        sweeps: sweeps_for(positions, games),
    })
}

/// The positions of held-out games, until there are `enough`. The corpus must be measured, so that each
/// file gives its share.
pub(super) fn validation(
    corpus: &Corpus,
    lookahead: f32,
    enough: usize,
) -> Result<Vec<Sample>, Error> {
    let mut samples = Vec::new();
    for entry in corpus.games()? {
        let entry = entry?;
        if entry.is_held_out {
            extract(&entry.game, lookahead, || true, &mut samples);
        }
        if samples.len() >= enough {
            break;
        }
    }
    Ok(samples)
}

/// One pass over the games that are not held out.
pub(super) fn for_each_batch(
    corpus: &Corpus,
    sweeps: usize,
    schedule: &Schedule,
    rng: &mut impl Rng,
    mut visit: impl FnMut(&[Sample]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut flush = |samples: &mut Vec<Sample>| {
        samples.shuffle(rng);
        // Equal batches, since a last small one would take a full step on little evidence.
        let size = samples
            .len()
            .div_ceil(samples.len().div_ceil(schedule.batch_size).max(1))
            .max(1);
        samples
            .chunks(size)
            .try_for_each(&mut visit)
            .map(|()| samples.clear())
    };
    let mut samples = Vec::with_capacity(SHUFFLED);
    for sweep in 0..sweeps {
        let mut parts = (0..sweeps).cycle();
        for entry in corpus.games()? {
            let Entry {
                game, is_held_out, ..
            } = entry?;
            if samples.len() + game.plies.len() > SHUFFLED {
                flush(&mut samples)?;
            }
            if !is_held_out {
                let takes = || parts.next() == Some(sweep);
                extract(&game, schedule.lookahead, takes, &mut samples);
            }
        }
    }
    flush(&mut samples)
}
