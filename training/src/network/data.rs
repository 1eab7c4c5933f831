//! From files of games to shuffled batches of positions with targets.

use std::fs::File;
use std::io::{Read, Take};
use std::path::PathBuf;

use rand::Rng;
use rand::seq::SliceRandom;
use tsurara_engine::Position;
use tsurara_engine::network::training::{self, SCORE_ONE, ViewRows};

use super::schedule::Schedule;
use super::{Error, model};
use tsurara_selfplay::MATE_SCORE;
use tsurara_selfplay::samples::{self, Ply, Reader, SampleGame};

/// How many positions are shuffled together: those of some thousands of games, in 150 MB.
const SHUFFLED: usize = 150_000;
/// A pass reads the files so many times, and takes another part of each game's positions each time.
/// Their targets share the game's luck, which the network would follow if they came together.
const SWEEPS: usize = 4;
/// One game in this many is held out, up to a number of positions that measures a loss well.
const VALIDATION_EVERY: u64 = 32;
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

/// A file of samples, as long as it was when training began. Self-play may still be adding to it.
struct Source {
    path: PathBuf,
    length: u64,
    /// Known after a survey. The length is a poor guide, as formats differ tenfold in a ply's bytes.
    plies: Option<u64>,
}

/// A game of the corpus.
pub(super) struct Entry {
    pub(super) game: SampleGame,
    pub(super) is_held_out: bool,
    /// The number of its source.
    source: usize,
}

/// A source that is being read.
struct Stream<'a> {
    number: usize,
    source: &'a Source,
    games: Reader<Take<File>>,
    read: u64,
    share_read: f64,
}

impl Stream<'_> {
    fn next(&mut self) -> Option<Result<Entry, Error>> {
        self.read += 1;
        match self.games.next()? {
            Ok(game) => {
                let size = self.source.plies.unwrap_or(self.source.length).max(1);
                self.share_read += game.plies.len() as f64 / size as f64;
                Some(Ok(Entry {
                    game,
                    is_held_out: self.read % VALIDATION_EVERY == 1,
                    source: self.number,
                }))
            }
            Err(samples::Error::Truncated(_)) => None,
            Err(error) => Some(Err(Error::Samples(self.source.path.clone(), error))),
        }
    }
}

/// The games that are still to be read, each from the source that is furthest behind.
pub(super) struct Games<'a>(Vec<Stream<'a>>);

impl Iterator for Games<'_> {
    type Item = Result<Entry, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let streams = &mut self.0;
        loop {
            let index = (0..streams.len())
                .min_by(|&a, &b| streams[a].share_read.total_cmp(&streams[b].share_read))?;
            match streams[index].next() {
                None => drop(streams.remove(index)),
                entry => return entry,
            }
        }
    }
}

/// What a first pass over the samples finds.
pub(super) struct Survey {
    pub(super) positions: u64,
    /// Tells this data from other data.
    pub(super) checksum: u32,
}

pub(super) struct Corpus {
    sources: Vec<Source>,
    /// Fewer than [`SWEEPS`] where a survey has shown that more would mix no better.
    sweeps: usize,
}

impl Corpus {
    pub(super) fn open(paths: &[PathBuf]) -> Result<Self, Error> {
        let source = |path: &PathBuf| {
            let path = samples::file_at(path);
            let length = path
                .metadata()
                .map_err(|error| Error::Io(path.clone(), error))?
                .len();
            Ok(Source {
                path,
                length,
                plies: None,
            })
        };
        Ok(Self {
            sources: paths.iter().map(source).collect::<Result<_, Error>>()?,
            sweeps: SWEEPS,
        })
    }

    /// Opens the files for a learner that needs them evenly mixed, and nothing else of a survey.
    pub(super) fn mixed(paths: &[PathBuf]) -> Result<Self, Error> {
        let mut corpus = Self::open(paths)?;
        corpus.survey()?;
        Ok(corpus)
    }

    pub(super) fn lengths(&self) -> Vec<u64> {
        self.sources.iter().map(|source| source.length).collect()
    }

    /// Ignores what has been added to the files since they had these lengths.
    pub(super) fn limit_to(&mut self, lengths: &[u64]) {
        self.sources
            .iter_mut()
            .zip(lengths)
            .for_each(|(source, &length)| source.length = length);
    }

    /// Every game. The files take turns in proportion to their sizes, so that each stretch of
    /// training sees them all.
    pub(super) fn games(&self) -> Result<Games<'_>, Error> {
        let mut streams = Vec::new();
        for (number, source) in self.sources.iter().enumerate() {
            let file =
                File::open(&source.path).map_err(|error| Error::Io(source.path.clone(), error))?;
            streams.push(Stream {
                number,
                source,
                games: Reader::for_file(&source.path, file.take(source.length)),
                read: 0,
                share_read: 0.0,
            });
        }
        Ok(Games(streams))
    }

    pub(super) fn survey(&mut self) -> Result<Survey, Error> {
        let (mut positions, mut games) = (0, 0);
        let (mut plies, mut checksum) = (vec![0; self.sources.len()], crc32fast::Hasher::new());
        for entry in self.games()? {
            let Entry {
                game,
                is_held_out,
                source,
            } = entry?;
            let mut quiet = 0;
            game.for_each(|position, ply| {
                quiet += u64::from(is_quiet(position, ply));
                checksum.update(&ply.turn.mv.to_bits().to_le_bytes());
            });
            plies[source] += game.plies.len() as u64;
            if !is_held_out {
                positions += quiet;
                games += u64::from(quiet > 0);
            }
        }
        for (source, plies) in self.sources.iter_mut().zip(plies) {
            source.plies = Some(plies);
        }
        self.sweeps = sweeps_for(positions, games);
        Ok(Survey {
            positions,
            checksum: checksum.finalize(),
        })
    }

    /// The positions of held-out games, until there are `enough`. It follows a survey, so that each
    /// file gives its share.
    pub(super) fn validation(&self, lookahead: f32, enough: usize) -> Result<Vec<Sample>, Error> {
        let mut samples = Vec::new();
        for entry in self.games()? {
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
        &self,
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
        for sweep in 0..self.sweeps {
            let mut parts = (0..self.sweeps).cycle();
            for entry in self.games()? {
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
}
