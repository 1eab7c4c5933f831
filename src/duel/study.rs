//! `perft` and `hint`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::json;
use tsurara_aux_games::duel::{Bot, Game, Playable, Record, perft};

use super::{BotSettings, Setup};
use crate::output::print_json;

#[derive(clap::Args)]
pub struct PerftArgs {
    #[arg(value_parser = clap::value_parser!(u8).range(0..=64))]
    depth: u8,
    /// A record to count from [default: the start position]
    record: Option<PathBuf>,
    /// Also give the count after each first move
    #[arg(long)]
    divide: bool,
    #[command(flatten)]
    setup: Setup,
}

impl PerftArgs {
    /// `start` stands in for the usual start position if it is another.
    pub fn run<R: Playable>(self, start: R) -> Result<()> {
        let record = match start == R::default() {
            true => self.setup.record(self.record.as_ref())?,
            false => self.setup.play_on(Record::new(Game::new(start)))?,
        };
        let (position, mut stdout) = (record.game.position(), io::stdout().lock());
        let mut total = 0;
        if self.divide && self.depth > 0 {
            for mv in position.legal_moves() {
                let count = perft(&position.after(mv), self.depth - 1);
                writeln!(stdout, "{} {count}", R::move_text(mv))?;
                total += count;
            }
        } else {
            total = perft(position, self.depth);
        }
        Ok(writeln!(stdout, "{total}")?)
    }
}

#[derive(clap::Args)]
pub struct HintArgs {
    /// A record, or - for stdin [default: the start position]
    record: Option<PathBuf>,
    /// The kind of bot, with any settings
    #[arg(long, default_value = "bot")]
    bot: String,
    #[command(flatten)]
    settings: BotSettings,
    #[command(flatten)]
    setup: Setup,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl HintArgs {
    pub fn run<R: Playable>(self) -> Result<()> {
        let record = self.setup.record::<R>(self.record.as_ref())?;
        let mut bot = Bot::new(&self.settings.added_to(&self.bot).parse()?, 0)?;
        let start = Instant::now();
        let advice = bot
            .advise(&record.game)
            .context(match record.game.position().outcome() {
                Some(_) => "the game is over",
                None => "that bot does not think",
            })?;
        let (seconds, depth, nodes) = (start.elapsed().as_secs_f64(), advice.depth, advice.nodes);
        if self.json {
            let (mv, prospect) = (R::move_text(advice.best), advice.prospect);
            return print_json(&json!({
                "move": mv, "prospect": prospect, "depth": depth, "nodes": nodes, "seconds": seconds,
            }));
        }
        let (mv, prospect) = (R::move_label(advice.best), advice.prospect);
        writeln!(
            io::stdout(),
            "{mv}: {prospect} (depth {depth}, {nodes} nodes, {seconds:.2} s)"
        )?;
        Ok(())
    }
}
