//! The stages of one generation.
//!
//! A folder of games resumes only under the build that began it, so each build has folders of its
//! own, and self-play makes up the games that the earlier builds left.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tsurara_arena::folder::{Job, Progress};
use tsurara_arena::stats::Pentanomial;
use tsurara_engine::Freezes;
use tsurara_engine::search::Limits;
use tsurara_files::Fingerprint;
use tsurara_selfplay::matches::{Match, MatchSetup, Player};
use tsurara_selfplay::openings::{Lines, Openings, Recipe, Variety};
use tsurara_selfplay::{ResignRule, SelfPlay, extra, samples, suitable_hash_mb};

use super::outcome::Stored;
use super::{Event, Generation, Home, Line, Loop, TRAINING_FOLDER, Trial};
use crate::network::{Error, Site, Training, fit};

/// Sente's and gote's freezes, and how often they are drawn: mostly the two real games. A game of
/// Freeze Shogi is less than half as long, and this gives it over half of the time.
const FREEZE_MIX: [(u8, u8, usize); 8] = [
    (0, 0, 7),
    (3, 3, 29),
    (1, 1, 2),
    (2, 2, 2),
    (3, 1, 1),
    (1, 3, 1),
    (2, 0, 1),
    (0, 2, 1),
];
/// The rest begin with random moves.
const STARTS: Variety = Variety {
    formations: 75,
    handicaps: 6,
    entering_kings: 4,
};
/// The percentage of games with careless freezes, without which every freeze would seem to hurt.
const CARELESS_GAMES: u8 = 25;
/// Playing on from such a lead would take a fifth of the time, reverse about one game in fifty, and
/// give positions that count for little in the loss.
const SELF_PLAY_RESIGNATION: ResignRule = ResignRule {
    score: 2500,
    plies: 4,
};
/// A match goes on longer, so that a network must also be able to finish.
const MATCH_RESIGNATION: ResignRule = ResignRule {
    score: 4000,
    plies: 6,
};
/// A match begins from formations in which a search of so many nodes sees at most this lead. From
/// the others each player wins once, which says nothing.
const LEVEL_NODES: u64 = 2000;
const LEVEL_SCORE: u16 = 300;
/// How often a shard looks whether the others are done.
const POLL: Duration = Duration::from_secs(2);

pub(super) struct Stages<'a> {
    pub(super) plan: &'a Loop,
    pub(super) site: &'a Site,
    pub(super) home: &'a Home,
    pub(super) build: Fingerprint,
    pub(super) number: u32,
    pub(super) report: &'a mut dyn FnMut(Event<'_>),
}

/// The files of samples in the folders of games in `generation`, of one shard or of all.
fn sample_files(generation: &Path, shard: Option<u64>) -> Result<Vec<PathBuf>, Error> {
    let is_wanted = |name: &str| match name.split('-').collect::<Vec<_>>()[..] {
        ["games"] => shard.is_none_or(|shard| shard == 1),
        ["games", index, _] => shard.is_none_or(|shard| index.parse() == Ok(shard)),
        _ => false,
    };
    let unreadable = |error| Error::Io(generation.into(), error);
    let mut files = Vec::new();
    for entry in fs::read_dir(generation).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        if entry.file_name().to_str().is_some_and(is_wanted) {
            files.push(samples::file_at(&entry.path()));
        }
    }
    files.retain(|file| file.is_file());
    files.sort();
    Ok(files)
}

fn count_games(files: &[PathBuf]) -> Result<u64, Error> {
    let count = |path: &PathBuf| {
        let file = File::open(path).map_err(|error| Error::Io(path.clone(), error))?;
        Ok(samples::Reader::new(file).take_while(Result::is_ok).count() as u64)
    };
    files.iter().map(count).sum()
}

impl Stages<'_> {
    pub(super) fn run(&mut self, mut line: Line) -> Result<Generation, Error> {
        let (plan, number, folder) = (self.plan, self.number, self.home.generation(self.number));
        fs::create_dir_all(&folder).map_err(|error| Error::Io(folder.clone(), error))?;
        self.generate(line.latest, &folder)?;
        if plan.shard.index() > 1 {
            return self.wait_for(|| Generation::read(&folder, number));
        }
        self.wait_for(|| {
            Ok((count_games(&sample_files(&folder, None)?)? >= plan.games).then_some(()))
        })?;
        let mut stored = Stored {
            positions: self.train(line, &folder)?,
            gate: self.contest("gate", plan.gate, [number, line.best], &folder)?,
            check: None,
        };
        line.follow(&Generation::new(number, stored)?);
        if number.is_multiple_of(plan.check_every) && line.best != line.checked {
            stored.check =
                Some(self.contest("check", plan.check, [line.best, line.checked], &folder)?);
        }
        stored.write(&folder)?;
        Generation::new(number, stored)
    }

    fn wait_for<T>(&self, look: impl Fn() -> Result<Option<T>, Error>) -> Result<T, Error> {
        loop {
            match look()? {
                Some(found) => return Ok(found),
                None if self.site.stop.is_stopped() => return Err(Error::Interrupted),
                None => std::thread::sleep(POLL),
            }
        }
    }

    /// A seed that no other stage, generation or shard has.
    fn seed(&self, purpose: &str) -> u64 {
        let (seed, number, shard) = (
            self.plan.training.seed,
            self.number,
            self.plan.shard.index(),
        );
        Fingerprint::of(format!("{seed} {number} {shard} {purpose}")).0
    }

    fn job(&self, folder: PathBuf, games: u64) -> Job {
        Job {
            concurrency: self.site.threads,
            stop: self.site.stop.clone(),
            ..Job::new(folder, games)
        }
    }

    fn show<S>(&mut self, stage: &'static str, Progress { done, total, .. }: Progress<'_, S>) {
        (self.report)(Event::Working { stage, done, total });
    }

    fn generate(&mut self, player: u32, generation: &Path) -> Result<(), Error> {
        let Loop {
            games,
            nodes,
            shard,
            ..
        } = *self.plan;
        let folder = generation.join(format!("games-{}-{}", shard.index(), self.build));
        let mut earlier = sample_files(generation, Some(shard.index()))?;
        earlier.retain(|file| !file.starts_with(&folder));
        let played = count_games(&earlier)?;
        let left = shard.share(games, 1).saturating_sub(played);
        if left == 0 {
            return Ok(());
        }
        let mut play = SelfPlay::new(Limits::nodes(nodes));
        play.seed = self.seed(&format!("games after {played}"));
        play.evaluation.file = Some(self.home.eval_file(player));
        play.freezes = (FREEZE_MIX.iter())
            .flat_map(|&(sente, gote, count)| std::iter::repeat_n(Freezes { sente, gote }, count))
            .collect();
        (play.openings.variety, play.careless_freezes) = (STARTS, CARELESS_GAMES);
        play.adjudication.resign = Some(SELF_PLAY_RESIGNATION);
        let mut job = self.job(folder, left);
        job.extras.push(extra::SAMPLES);
        play.run(&job, |progress| self.show("self-play", progress))?;
        Ok(())
    }

    /// Returns the number of positions.
    fn train(&mut self, line: Line, generation: &Path) -> Result<u64, Error> {
        let mut files = Vec::new();
        let window = self.plan.window.saturating_add(line.failures);
        for number in (1..=self.number).skip((self.number as usize).saturating_sub(window)) {
            files.extend(sample_files(&self.home.generation(number), None)?);
        }
        let training = Training {
            start: self.home.network(line.latest)?,
            ..self.plan.training.clone()
        };
        let site = Site {
            folder: generation.join(TRAINING_FOLDER),
            ..self.site.clone()
        };
        let trained = fit(&files, &training, &site, |progress| {
            (self.report)(Event::Working {
                stage: "training",
                done: progress.done,
                total: progress.total,
            });
        })?;
        Ok(trained.positions)
    }

    fn level_openings(&self, trial: Trial, freezes: Freezes, seed: u64) -> Result<Openings, Error> {
        let mut recipe = Recipe::new((trial.games / 2) as usize);
        recipe.stems.variety = Variety::FORMATIONS;
        (recipe.seed, recipe.freezes, recipe.plies) = (seed, Some(freezes), 0);
        (recipe.nodes, recipe.max_score) = (LEVEL_NODES, LEVEL_SCORE);
        let games = recipe.generate(self.site.threads, |_| ())?;
        let lines: Vec<_> = games.iter().map(ToString::to_string).collect();
        Ok(Openings {
            lines: Lines::parse(&lines.join("\n")).expect("the openings are games in progress"),
            random_plies: 0,
            ..Openings::default()
        })
    }

    /// The first network's results against the second, in ordinary shogi and in Freeze Shogi.
    fn contest(
        &mut self,
        stage: &'static str,
        trial: Trial,
        networks: [u32; 2],
        generation: &Path,
    ) -> Result<[Pentanomial; 2], Error> {
        let mut play = |game: &str, freezes: Freezes| {
            let players = networks.map(|network| {
                let mut player = Player::new(&self.plan.program);
                player.name = Some(format!("generation-{network}"));
                player.limits = Limits::nodes(trial.nodes);
                player.options = vec![
                    (
                        "EvalFile".into(),
                        self.home.eval_file(network).display().to_string(),
                    ),
                    (
                        "USI_Hash".into(),
                        suitable_hash_mb(&player.limits).to_string(),
                    ),
                    ("USI_OwnBook".into(), false.to_string()),
                ];
                player.freezes = Some(freezes.sente);
                player
            });
            let mut setup = MatchSetup::new(players.into());
            (setup.seed, setup.adjudication.resign) = (self.seed(stage), Some(MATCH_RESIGNATION));
            setup.openings = self.level_openings(trial, freezes, setup.seed)?;
            // The players may have been rebuilt since this process, which chose the openings, began.
            let players = Fingerprint::of_file(&self.plan.program)?;
            let build = Fingerprint::of(format!("{} {players}", self.build));
            let job = self.job(
                generation.join(format!("{stage}-{game}-{build}")),
                trial.games,
            );
            let summary =
                Match::prepare(setup)?.run(&job, |progress| self.show(stage, progress))?;
            Ok::<_, Error>(summary.first().pairs)
        };
        Ok([
            play("ordinary", Freezes::NONE)?,
            play("freeze", Freezes::STANDARD)?,
        ])
    }
}
