//! `paperio judge`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tsurara_aux_games::paperio::{Entrant, GameResult, Judge, MAX_PLAYERS, TimeLimits};
use tsurara_engine::search::Control;

use super::GameArgs;
use crate::job::{self, Threads};
use crate::output::{print_json, progress_bar, write_file};

/// Of `match.json` and the games' files beside it.
const FOLDER_VERSION: u32 = 1;
/// The table counts every disconnection; this many are also explained.
const MOST_EXPLAINED: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// One to six bots; their seats are drawn for each game
    #[arg(value_name = "BOT", required = true, num_args = 1..=MAX_PLAYERS)]
    bots: Vec<Entrant>,
    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 1,
          value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    #[command(flatten)]
    game: GameArgs,
    /// The seed of the seats, the bonuses and the built-in bots
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The time that a program has for one reply
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = job::seconds)]
    reply_time: Duration,
    /// The time that a program has for all its replies in a game
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = job::seconds)]
    game_time: Duration,
    #[command(flatten)]
    threads: Threads,
    /// Keep each game's result in this folder; the same command then resumes the match
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also keep each game there as a visio.gz replay and as a web page
    #[arg(long, requires = "out")]
    replays: bool,
    /// Print the standings and every game as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    /// Makes the folder, or checks that it holds this same match.
    fn claim_folder(&self, folder: &Path) -> Result<()> {
        let description = json!({
            "version": FOLDER_VERSION,
            "bots": self.bots.iter().map(Entrant::to_string).collect::<Vec<_>>(),
            "settings": self.game.settings(),
            "seed": self.seed,
            "reply_milliseconds": self.reply_time.as_millis() as u64,
            "game_milliseconds": self.game_time.as_millis() as u64,
        });
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        let path = folder.join("match.json");
        let Some(earlier) = read_json::<Value>(&path)? else {
            return write_file(&path, format!("{description:#}\n").as_bytes());
        };
        let path = path.display();
        ensure!(
            earlier == description,
            "{path} describes another match; use another folder"
        );
        Ok(())
    }

    /// Plays game `number`, unless the folder has it already. `None` if it was interrupted.
    fn result_of(
        &self,
        judge: &Judge,
        number: u64,
        control: &Control,
    ) -> Result<Option<GameResult>> {
        let stem = self
            .out
            .as_ref()
            .map(|out| out.join(format!("game-{number:04}")));
        if let Some(stem) = &stem
            && let Some(result) = read_json(&stem.with_extension("json"))?
        {
            return Ok(Some(result));
        }
        let Some((result, replay)) = judge.play(number, control)? else {
            return Ok(None);
        };
        if let Some(stem) = &stem {
            for extension in ["visio.gz", "html"].iter().filter(|_| self.replays) {
                super::save(&replay, &stem.with_extension(extension))?;
            }
            // The result goes last, as it marks the game as done.
            write_file(
                &stem.with_extension("json"),
                format!("{:#}\n", json!(result)).as_bytes(),
            )?;
        }
        Ok(Some(result))
    }
}

/// `None` if there is no such file.
fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let read = || -> Result<T> { Ok(serde_json::from_slice(&fs::read(path)?)?) };
    let value = path.exists().then(read).transpose();
    value.with_context(|| format!("cannot read {}", path.display()))
}

pub fn run(args: &Args) -> Result<()> {
    let time = TimeLimits::new(args.reply_time, args.game_time);
    let judge = Judge::new(args.bots.clone(), args.game.settings(), time, args.seed)?;
    args.threads.install()?;
    let control = job::stop_on_ctrl_c()?;
    // A mistyped command must not leave a folder that refuses the corrected one.
    judge.check_programs()?;
    args.out
        .as_deref()
        .map_or(Ok(()), |out| args.claim_folder(out))?;

    let bar = progress_bar(args.games);
    let numbers = (1..=args.games).take_while(|_| !control.is_stopped());
    let played = numbers.par_bridge().map(|number| {
        let result = args.result_of(&judge, number, &control);
        bar.inc(1);
        result.inspect_err(|_| control.stop())
    });
    let games: Result<Vec<Option<GameResult>>> = played.collect();
    bar.finish_and_clear();
    let mut games: Vec<GameResult> = games?.into_iter().flatten().collect();
    games.sort_by_key(|game| game.number);

    let (standings, settings) = (judge.standings(&games), args.game.settings());
    if args.json {
        print_json(&json!({ "settings": settings, "standings": standings, "games": games }))?;
    } else {
        let (count, plural) = (games.len(), if games.len() == 1 { "" } else { "s" });
        let (rules, ticks, seed) = (settings.rules, settings.ticks, args.seed);
        let title = format!("{count} game{plural} of {ticks} ticks, {rules} rules, seed {seed}");
        write!(io::stdout(), "{title}\n{standings}")?;
        explain_disconnections(&games)?;
    }
    ensure!(
        games.len() as u64 == args.games,
        "stopped after {} of {} games",
        games.len(),
        args.games
    );
    Ok(())
}

fn explain_disconnections(games: &[GameResult]) -> io::Result<()> {
    let seats = games
        .iter()
        .flat_map(|game| game.seats.iter().map(|seat| (game.number, seat)));
    let lines = seats.filter_map(|(number, seat)| {
        // The reason may quote the bot's own output.
        let reason = seat
            .conduct
            .disconnected
            .as_ref()?
            .replace(char::is_control, " ");
        Some(format!(
            "game {number}: {} was cut off at {reason}",
            seat.name
        ))
    });
    lines
        .take(MOST_EXPLAINED)
        .try_for_each(|line| writeln!(io::stdout(), "{line}"))
}
