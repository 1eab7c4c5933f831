//! `play`: a game at the terminal.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tsurara_aux_games::duel::{BotSpec, Console, Entrant, Playable, Side};

use super::{BotSettings, ColourArg, Setup};
use crate::output::write_file;

#[derive(clap::Args)]
pub struct Args {
    /// A record to play on from
    record: Option<PathBuf>,
    /// A built-in bot, a command line in quotes, or "human" for a second person
    #[arg(long, value_name = "PLAYER", default_value = "bot")]
    opponent: String,
    /// Take the second player's side
    #[arg(long, conflicts_with = "first")]
    second: bool,
    /// Take the first player's side [default: the side to move]
    #[arg(long)]
    first: bool,
    /// Keep the record in this file, which must be new or the one played on from
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    settings: BotSettings,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    colour: ColourArg,
}

/// A seed that differs from run to run.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(())
}

/// Lends `work` the terminal.
pub fn with_console<T>(colour: &ColourArg, work: impl FnOnce(&mut Console) -> T) -> T {
    let save =
        |path: &Path, bytes: &[u8]| write_file(path, bytes).map_err(|error| format!("{error:#}"));
    let (mut input, mut output) = (io::stdin().lock(), io::stdout().lock());
    work(&mut Console::new(
        &mut input,
        &mut output,
        colour.paint(),
        &save,
    ))
}

impl Args {
    pub fn run<R: Playable>(self) -> Result<()> {
        let record = self.setup.record::<R>(self.record.as_ref())?;
        if let Some(path) = &self.save {
            let is_free = !path.exists() || self.record.as_ref() == Some(path);
            ensure!(
                is_free,
                "{} exists; give it as the record to play on from it",
                path.display()
            );
        }
        let own_side = match (self.first, self.second) {
            (true, _) => Side::First,
            (_, true) => Side::Second,
            _ => record.game.position().side_to_move(),
        };
        let spec = self.settings.added_to(&self.opponent);
        if spec != self.opponent {
            // Only a built-in bot takes settings.
            spec.parse::<BotSpec<R>>()?;
        }
        let opponent = match spec.as_str() {
            "human" => None,
            _ => Some((!own_side, Entrant::parse(&spec)?)),
        };
        with_console(&self.colour, |console| {
            console.play(record, opponent, self.save.as_deref())
        })?;
        Ok(())
    }
}
