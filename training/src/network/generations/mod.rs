//! The whole loop: self-play, training and a gating match, generation after generation.
//!
//! A finished generation leaves its result in its folder and is never played again, so the loop
//! goes on under a rebuilt engine. Within a generation, each stage resumes by itself.

mod outcome;
mod stages;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tsurara_arena::folder::Shard;
use tsurara_engine::network::Network;
use tsurara_files::{Fingerprint, Lock, check_vacant};
use tsurara_usi::HANDWRITTEN;

pub use outcome::{Contest, Generation};

use super::{Error, NETWORK_FILE, Site, Training, save};
use stages::Stages;

/// The strongest network so far, in the loop's folder.
pub const BEST_FILE: &str = "best.nnue";
const FIRST_FILE: &str = "first.nnue";
const TRAINING_FOLDER: &str = "training";

/// A match in each game, ordinary and Freeze.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// Games in each: an even number.
    pub games: u64,
    /// Nodes a move.
    pub nodes: u64,
}

/// Everything that decides how the loop goes.
#[derive(Clone, Debug)]
pub struct Loop {
    /// The running `tsurara` program, which plays the matches.
    pub program: PathBuf,
    /// The last generation.
    pub generations: u32,
    /// Self-play games in each, over all shards.
    pub games: u64,
    /// Nodes a move in self-play.
    pub nodes: u64,
    /// How many of the latest generations' games a network learns from. Each failed gate in a
    /// row adds one.
    pub window: usize,
    /// What a network must win against the best so far.
    pub gate: Trial,
    /// What the best must not lose against the best of the check before.
    pub check: Trial,
    /// The generations from one check to the next.
    pub check_every: u32,
    /// This process's part of the games. The first shard also trains and gates.
    pub shard: Shard,
    /// How to train. Its start plays the first generation; with none, the handwritten evaluation
    /// does. A folder that has begun keeps its own start.
    pub training: Training,
}

/// What the loop is doing.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A stage has come this far.
    Working {
        /// The stage's name.
        stage: &'static str,
        /// Games or positions finished.
        done: u64,
        /// Games or positions in all.
        total: u64,
    },
    /// A generation is finished, in this run or an earlier one.
    Finished(&'a Generation),
}

/// Why the loop returned.
#[derive(Debug)]
pub enum End {
    /// These generations are all that was asked for.
    Done(Vec<Generation>),
    /// The program's file has changed. Start it again to go on with the new engine.
    Rebuilt,
}

/// Where the line of networks stands. Each is named by its generation, and the first by 0.
#[derive(Clone, Copy, Default)]
struct Line {
    best: u32,
    /// The one that plays the next games and is trained further: the newest, unless it was shown
    /// to be weaker. One generation's gain is often too small for a gate to see, and would
    /// otherwise be thrown away.
    latest: u32,
    /// The best at the last check.
    checked: u32,
    /// The generations since a network was last accepted.
    failures: usize,
}

impl Line {
    fn follow(&mut self, generation: &Generation) {
        self.failures += 1;
        self.latest = match generation.gate.is_loss() {
            true => self.best,
            false => generation.number,
        };
        if generation.accepted {
            (self.best, self.failures) = (generation.number, 0);
        }
        match generation.check {
            Some(check) if check.is_loss() => {
                (self.best, self.latest) = (self.checked, self.checked)
            }
            Some(_) => self.checked = self.best,
            None => {}
        }
    }
}

/// The loop's folder.
struct Home {
    root: PathBuf,
    is_from_scratch: bool,
}

impl Home {
    /// Keeps the network to start from, since the built-in one may change during the run.
    fn open(folder: &Path, start: Option<&Network>) -> Result<Self, Error> {
        let root = std::path::absolute(folder).map_err(|error| Error::Io(folder.into(), error))?;
        let mut home = Self {
            root,
            is_from_scratch: false,
        };
        let first = home.root.join(FIRST_FILE);
        if !home.generation(1).exists() {
            check_vacant([home.root.join(BEST_FILE)])?;
            if let Some(start) = start.filter(|_| !first.exists()) {
                save(&first, &start.to_bytes())?;
            }
        }
        home.is_from_scratch = !first.exists();
        Ok(home)
    }

    fn generation(&self, number: u32) -> PathBuf {
        self.root.join(format!("generation-{number}"))
    }

    /// A generation's network, as `EvalFile` takes it.
    fn eval_file(&self, number: u32) -> PathBuf {
        match number {
            0 if self.is_from_scratch => HANDWRITTEN.into(),
            0 => self.root.join(FIRST_FILE),
            _ => self
                .generation(number)
                .join(TRAINING_FOLDER)
                .join(NETWORK_FILE),
        }
    }

    /// A generation's network; none for the handwritten evaluation.
    fn network(&self, number: u32) -> Result<Option<Arc<Network>>, Error> {
        if number == 0 && self.is_from_scratch {
            return Ok(None);
        }
        let bytes = tsurara_files::read(&self.eval_file(number), Network::MAX_BYTES)?;
        Ok(Some(Arc::new(Network::from_bytes(&bytes)?)))
    }
}

impl Loop {
    /// The usual loop, which starts a new network unless `training` is given a start.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            generations: 10,
            games: 50_000,
            nodes: 1500,
            window: 3,
            gate: Trial {
                games: 400,
                nodes: 10_000,
            },
            check: Trial {
                games: 100,
                nodes: 100_000,
            },
            check_every: 4,
            shard: Shard::WHOLE,
            training: Training::default(),
        }
    }

    /// Runs the generations that the site's folder lacks.
    pub fn run(&self, site: &Site, mut report: impl FnMut(Event<'_>)) -> Result<End, Error> {
        self.check()?;
        let _lock = match self.shard.index() {
            1 => Lock::folder(&site.folder)?,
            index => Lock::folder_by(&site.folder, &format!(".lock-{index}"))?,
        };
        let home = Home::open(&site.folder, self.training.start.as_deref())?;
        let build = Fingerprint::of_file(&self.program)?;
        let (mut line, mut results) = (Line::default(), Vec::new());
        for number in 1..=self.generations {
            let folder = home.generation(number);
            let generation = match Generation::read(&folder, number)? {
                Some(generation) => generation,
                None if Fingerprint::of_file(&self.program).is_ok_and(|now| now != build) => {
                    return Ok(End::Rebuilt);
                }
                None => {
                    let mut stages = Stages {
                        plan: self,
                        site,
                        home: &home,
                        build,
                        number,
                        report: &mut report,
                    };
                    stages.run(line)?
                }
            };
            let earlier = line.best;
            line.follow(&generation);
            if self.shard.index() == 1 && line.best != earlier {
                let best = home.root.join(BEST_FILE);
                match home.network(line.best)? {
                    Some(network) => save(&best, &network.to_bytes())?,
                    None => std::fs::remove_file(&best).map_err(|error| Error::Io(best, error))?,
                }
            }
            report(Event::Finished(&generation));
            results.push(generation);
        }
        Ok(End::Done(results))
    }

    fn check(&self) -> Result<(), Error> {
        let is_paired = |trial: Trial| trial.games > 0 && trial.games.is_multiple_of(2);
        if self.window == 0 || self.check_every == 0 {
            Err(Error::Invalid(
                "the window, and the generations between checks, are at least 1",
            ))
        } else if !is_paired(self.gate) || !is_paired(self.check) {
            Err(Error::Invalid(
                "a gate and a check each have an even number of games",
            ))
        } else {
            self.training.check()
        }
    }
}

#[cfg(test)]
mod tests {
    use tsurara_arena::stats::Pentanomial;

    use super::outcome::Stored;
    use super::{Generation, Line};

    const WIN: Pentanomial = Pentanomial([5, 0, 60, 0, 35]);
    const LEVEL: Pentanomial = Pentanomial([20, 0, 60, 0, 20]);
    const LOSS: Pentanomial = Pentanomial([25, 0, 70, 0, 5]);

    #[test]
    fn the_line_keeps_only_networks_that_hold_up() {
        let rout = Pentanomial([0, 0, 10, 0, 90]);
        let steps = [
            ([WIN, WIN], None, (1, 1, 0)),
            ([LEVEL, LEVEL], Some([LEVEL, LEVEL]), (1, 2, 1)),
            // A gain in one game does not pay for a loss in the other.
            ([rout, LOSS], None, (1, 1, 2)),
            ([WIN, WIN], None, (4, 4, 0)),
            ([WIN, WIN], Some([LOSS, LOSS]), (1, 1, 0)),
        ];
        let mut line = Line::default();
        for (number, (gate, check, expected)) in (1..).zip(steps) {
            let stored = Stored {
                positions: 1,
                gate,
                check,
            };
            line.follow(&Generation::new(number, stored).unwrap());
            let found = (line.best, line.latest, line.failures);
            assert_eq!(found, expected, "generation {number}");
        }
    }
}
