//! Training the network on self-play samples, on the CPU.
//!
//! [`fit`] trains one network, [`generations`] repeats self-play, training and a gating match,
//! [`prior`] fits the move order, [`refine`] suits it to the search, and [`curve`] fits win
//! rates to scores. Samples are streamed, so memory does not grow with them.

mod adagrad;
mod checkpoint;
mod corpus;
pub mod curve;
mod data;
mod descent;
pub mod generations;
mod model;
mod plot;
pub mod prior;
pub mod refine;
mod rivals;
mod schedule;
mod spread;
#[cfg(test)]
mod tests;

use std::io;
use std::path::{Path, PathBuf};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tsurara_engine::Evaluation;
use tsurara_engine::network::NetworkError;
use tsurara_engine::network::training::Weights;
use tsurara_files::{Durability, Lock, check_vacant, write_whole};

pub use schedule::Training;

use checkpoint::Checkpoint;
use corpus::Corpus;
use tsurara_arena::thread_pool;
use tsurara_engine::search::Control;

/// The trained network's name in its folder.
pub const NETWORK_FILE: &str = "network.nnue";
const CHECKPOINT_FILE: &str = "checkpoint.bin";
const PLOT_FILE: &str = "loss.svg";
/// The learning rate falls along a cosine to this part of where it began.
const FINAL_RATE: f32 = 0.02;

/// The losses after one pass: twice the mean squared error of the predicted win rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Epoch {
    /// Over the pass itself.
    pub training_loss: f64,
    /// On the games that are held out.
    pub validation_loss: f64,
}

/// How far training has come.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// The positions trained on in each pass.
    pub positions: u64,
    /// The same over all passes.
    #[serde(skip)]
    pub total: u64,
    /// The positions trained on so far, over all passes.
    pub done: u64,
    /// The passes finished.
    pub epochs: Vec<Epoch>,
}

/// Where and with what resources to train.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Site {
    /// The output folder, which is created or resumed.
    pub folder: PathBuf,
    /// How many threads to use.
    pub threads: usize,
    /// Ends the work early with [`Error::Interrupted`].
    pub stop: Control,
}

impl Site {
    /// A site with one thread.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            threads: 1,
            stop: Control::new(),
        }
    }
}

/// Why training failed. Every finished pass is safe in the checkpoint.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("cannot use {}", .0.display())]
    Io(PathBuf, #[source] io::Error),
    /// A file of samples is bad.
    #[error("{}", .0.display())]
    Samples(PathBuf, #[source] tsurara_selfplay::samples::Error),
    /// The folder holds something other than this run.
    #[error("{}: {}", .0.display(), .1)]
    Refused(PathBuf, &'static str),
    /// The settings or the data make no sense.
    #[error("{0}")]
    Invalid(&'static str),
    /// The width is not supported, or a network is damaged.
    #[error(transparent)]
    Network(#[from] NetworkError),
    /// Self-play or a match failed, or another run has the folder.
    #[error(transparent)]
    Batch(#[from] tsurara_arena::Error),
    /// A file cannot be written, or another run has the folder.
    #[error(transparent)]
    Files(#[from] tsurara_files::Error),
    /// A stop was requested.
    #[error("interrupted; the same command resumes")]
    Interrupted,
}

/// Trains on `samples`, which are files of samples or self-play folders, and leaves the network,
/// a checkpoint and a plot of the losses in the site's folder. A folder that has a checkpoint is
/// resumed from its last finished pass.
pub fn fit(
    samples: &[PathBuf],
    training: &Training,
    site: &Site,
    mut report: impl FnMut(&Progress),
) -> Result<Progress, Error> {
    training.check()?;
    let mut corpus = Corpus::open(samples)?;
    let _lock = Lock::folder(&site.folder)?;
    let path = site.folder.join(CHECKPOINT_FILE);
    let earlier = Checkpoint::read(&path)?;
    match &earlier {
        Some(earlier) => corpus.limit_to(&earlier.header.lengths),
        None => check_vacant([NETWORK_FILE, PLOT_FILE].map(|name| site.folder.join(name)))?,
    }
    let survey = data::survey(&mut corpus)?;
    let resumed = earlier.as_ref().and_then(Checkpoint::schedule);
    let schedule = training.schedule(resumed, survey.positions)?;
    let validation = data::validation(&corpus, schedule.lookahead, data::MOST_VALIDATION)?;
    if survey.positions == 0 || validation.is_empty() {
        return Err(Error::Invalid(
            "the samples have too few games to train on and to hold some out",
        ));
    }
    let start = match &earlier {
        // The built-in network is the default, and may have been another when the run began.
        Some(earlier) if training.start == Evaluation::BuiltIn.network() => earlier.start(),
        _ => training.start.as_ref().map(|start| start.checksum()),
    };
    let run =
        json!({ "settings": schedule, "start": start, "samples": survey.checksum }).to_string();
    let mut state = match earlier {
        Some(earlier) if earlier.header.run == run => earlier,
        Some(_) => {
            return Err(Error::Refused(
                site.folder.clone(),
                "it holds a run with other settings or samples",
            ));
        }
        None => Checkpoint::new(
            run,
            corpus.lengths(),
            model::first_weights(training.start.as_deref(), &schedule)?,
        ),
    };

    let pool = thread_pool(site.threads)?;
    let mut gradients = vec![Weights::zero(state.weights.width)?; pool.current_num_threads()];
    let total = survey.positions * u64::from(schedule.epochs);
    let mut progress = Progress {
        positions: survey.positions,
        total,
        done: survey.positions * state.header.epochs.len() as u64,
        epochs: state.header.epochs.clone(),
    };
    report(&progress);
    for epoch in progress.epochs.len() as u32..schedule.epochs {
        let mut rng = ChaCha8Rng::seed_from_u64(schedule.seed);
        rng.set_stream(u64::from(epoch) + 1);
        let mut loss = 0.0;
        data::for_each_batch(&corpus, survey.sweeps, &schedule, &mut rng, |batch| {
            let cosine = (std::f32::consts::PI * progress.done as f32 / total as f32).cos();
            let rate =
                schedule.learning_rate * (FINAL_RATE + (1.0 - FINAL_RATE) * (1.0 + cosine) / 2.0);
            loss += pool.install(|| {
                descent::step(
                    &mut state,
                    &mut gradients,
                    batch,
                    rate,
                    schedule.weight_decay,
                )
            });
            progress.done += batch.len() as u64;
            report(&progress);
            if site.stop.is_stopped() {
                Err(Error::Interrupted)
            } else {
                Ok(())
            }
        })?;
        let validation_loss = pool.install(|| model::mean_loss(&state.weights, &validation));
        progress.epochs.push(Epoch {
            training_loss: loss / survey.positions as f64,
            validation_loss,
        });
        state.header.epochs.clone_from(&progress.epochs);
        // The checkpoint goes first, as it shows the other files to be ours.
        save(&path, &state.encode())?;
        publish(&state, &site.folder)?;
        report(&progress);
    }
    publish(&state, &site.folder)?;
    Ok(progress)
}

fn publish(state: &Checkpoint, folder: &Path) -> Result<(), Error> {
    save(
        &folder.join(NETWORK_FILE),
        &state.weights.quantise().to_bytes(),
    )?;
    let path = folder.join(PLOT_FILE);
    let picture = plot::losses(&state.header.epochs)
        .map_err(|error| Error::Io(path.clone(), io::Error::other(error)))?;
    save(&path, picture.as_bytes())
}

fn save(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    Ok(write_whole(path, bytes, Durability::Synced)?)
}
