//! `judge`: games between programs and built-in bots.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tsurara_aux_games::duel::{
    AfterWin, Conditions, Entrant, Game, Outcome, Playable, Player, Record, Series, Summary,
    referee,
};

use super::records::{print_board, print_status};
use super::{ColourArg, Setup};
use crate::output::{print_json, progress_bar, write_file};

/// The limit on a move for the programs that the judge starts itself.
const DEFAULT_LIMIT: Duration = Duration::from_secs(60);

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let number = text.parse().map_err(|_| "not a number")?;
    Duration::try_from_secs_f64(number).map_err(|_| "not a length of time".to_owned())
}

/// The settings of any refereed game.
#[derive(clap::Args)]
pub struct RefereeArgs {
    /// A player who takes longer over a move forfeits; 0 for no limit [default: 60, or none over
    /// pipes and TCP]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    limit: Option<Duration>,
    /// Call a draw after this many plies [default: 400 for Quoridor]
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,
    /// Keep the records in this folder; a match that was cut short goes on from them
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Draw the board after every move
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    colour: ColourArg,
}

#[derive(clap::Args)]
pub struct JudgeArgs {
    /// How many games to play; the players swap sides on each opening
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub games: u32,
    /// How many games to play at once
    #[arg(long, default_value_t = 1, conflicts_with = "watch", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,
    /// Open with this many random moves [default: none for one game; else 4 for Quoridor, 2 for
    /// the others]
    #[arg(long, value_name = "N")]
    opening_plies: Option<u8>,
    /// Decides the openings and the built-in bots' random choices
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Begin every game at the end of this record
    #[arg(long, value_name = "RECORD")]
    from: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    pub referee: RefereeArgs,
    #[arg(skip)]
    pub after_win: AfterWin,
}

/// One game, as it is reported.
#[derive(Serialize)]
struct GameReport {
    number: usize,
    players: [String; 2],
    plies: usize,
    #[serde(flatten)]
    outcome: Option<Outcome>,
}

#[derive(Default, Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    games: Vec<GameReport>,
}

impl Report {
    fn add<R: Playable>(&mut self, index: usize, record: &Record<R>) {
        self.summary.add(index, record);
        self.games.push(GameReport {
            number: index + 1,
            players: record.players.clone(),
            plies: record.game.moves().len(),
            outcome: record.outcome(),
        });
    }
}

fn record_path(folder: &Path, index: usize) -> PathBuf {
    folder.join(format!("game-{:04}.txt", index + 1))
}

impl RefereeArgs {
    fn conditions(&self, default_limit: Option<Duration>, after_win: AfterWin) -> Conditions {
        let mut conditions = Conditions::default();
        conditions.move_limit = self
            .limit
            .or(default_limit)
            .filter(|limit| !limit.is_zero());
        conditions.ply_limit = self.max_plies;
        conditions.after_win = after_win;
        conditions
    }

    fn make_folder(&self) -> Result<()> {
        let Some(folder) = &self.out else {
            return Ok(());
        };
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
    }

    fn watch<R: Playable>(&self, game: &Game<R>) {
        if self.watch {
            // The game goes on without its audience, and the final report meets the error again.
            let _ = print_board(game, self.colour.paint());
        }
    }

    fn keep<R: Playable>(&self, index: usize, record: &Record<R>) -> Result<()> {
        let mut paths = self.out.iter().map(|folder| record_path(folder, index));
        paths.try_for_each(|path| write_file(&path, record.to_text().as_bytes()))
    }

    /// Referees one game from `start` between the named players that `connect` waits for.
    pub fn host<R: Playable>(
        &self,
        start: Game<R>,
        after_win: AfterWin,
        connect: impl FnOnce() -> Result<([String; 2], [Box<dyn Player<R>>; 2])>,
    ) -> Result<()> {
        self.make_folder()?;
        let mut record = Record::new(start);
        let players;
        (record.players, players) = connect()?;
        let conditions = self.conditions(None, after_win);
        let record = referee(record, players, conditions, &mut |game| self.watch(game));
        let is_taken = |index| {
            self.out
                .as_ref()
                .is_some_and(|it| record_path(it, index).exists())
        };
        self.keep((0..).take_while(|&index| is_taken(index)).count(), &record)?;
        self.report_single(&record)
    }

    fn report_single<R: Playable>(&self, record: &Record<R>) -> Result<()> {
        if self.json {
            let mut report = Report::default();
            report.add(0, record);
            return print_json(&report);
        }
        if !self.watch {
            print_board(&record.game, self.colour.paint())?;
        }
        Ok(print_status(record)?)
    }
}

impl JudgeArgs {
    pub fn start<R: Playable>(&self) -> Result<Game<R>> {
        Ok(self.setup.record(self.from.as_ref())?.game)
    }

    fn series<R: Playable>(&self, [first, second]: [&str; 2]) -> Result<Series<R>> {
        let entrants = [Entrant::parse(first)?, Entrant::parse(second)?];
        let conditions = self.referee.conditions(Some(DEFAULT_LIMIT), self.after_win);
        let mut series = Series::new(R::default(), entrants, conditions);
        let usual_plies = if self.games > 1 { R::OPENING_PLIES } else { 0 };
        series.start = self.start()?;
        series.opening_plies = self.opening_plies.map_or(usual_plies, usize::from);
        series.seed = self.seed;
        Ok(series)
    }

    /// Game `index`, if an earlier run has played it.
    fn recall<R: Playable>(&self, series: &Series<R>, index: usize) -> Result<Option<Record<R>>> {
        let path = self
            .referee
            .out
            .as_ref()
            .map(|folder| record_path(folder, index));
        let Some(path) = path.filter(|path| path.exists()) else {
            return Ok(None);
        };
        let record = self.setup.rules.read(&path)?;
        let is_ours = series.recognises(index, &record);
        ensure!(
            is_ours,
            "{} is a game of another match; choose another folder",
            path.display()
        );
        Ok(Some(record))
    }

    pub fn run<R: Playable>(&self, players: [&str; 2]) -> Result<()> {
        let (series, referee) = (self.series::<R>(players)?, &self.referee);
        referee.make_folder()?;
        let (mut report, mut unplayed) = (Report::default(), Vec::new());
        for index in 0..self.games as usize {
            match self.recall(&series, index)? {
                Some(record) if self.games == 1 => return referee.report_single(&record),
                Some(record) => report.add(index, &record),
                None => unplayed.push(index),
            }
        }
        let bar = progress_bar(unplayed.len() as u64);
        let mut finished = |index: usize, record: Record<R>| -> Result<()> {
            referee.keep(index, &record)?;
            if self.games == 1 {
                return referee.report_single(&record);
            }
            report.add(index, &record);
            if let Some(outcome) = record.outcome().filter(|_| !referee.json) {
                let ([first, second], outcome) = (R::SIDES, outcome.describe::<R>());
                let [a, b] = if index.is_multiple_of(2) {
                    ["A", "B"]
                } else {
                    ["B", "A"]
                };
                let line = format!("Game {}, {first} {a}, {second} {b}. {outcome}", index + 1);
                bar.suspend(|| writeln!(io::stdout(), "{line}"))?;
            }
            bar.inc(u64::from(!referee.watch));
            Ok(())
        };
        if referee.watch {
            for &index in &unplayed {
                finished(index, series.play(index, &mut |game| referee.watch(game))?)?;
            }
        } else {
            series.run(&unplayed, self.jobs.into(), finished)?;
        }
        bar.finish_and_clear();
        report.games.sort_by_key(|game| game.number);
        match self.games {
            1 => Ok(()),
            _ if referee.json => print_json(&report),
            _ => Ok(write!(io::stdout(), "{}", report.summary)?),
        }
    }
}
