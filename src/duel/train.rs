//! `train`: rounds of self-play and fitting.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use tsurara_aux_games::duel::Playable;
use tsurara_aux_games::duel::train::{Lesson, Origin, Round};

use crate::output::progress_bar;

#[derive(clap::Args)]
pub struct Args {
    /// Holds games.txt and weights.bin; a run goes on from what it finds there
    folder: PathBuf,
    #[arg(long, default_value_t = 1)]
    rounds: u32,
    /// The games of each round
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    games: u32,
    /// The nodes for each move
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Learn from this many of the latest games
    #[arg(long, default_value_t = 20_000)]
    window: usize,
    /// Go through them this often in a round
    #[arg(long, default_value_t = 2)]
    epochs: u16,
    /// Begin with random weights, not the built-in ones, if the folder has none
    #[arg(long)]
    from_scratch: bool,
    /// Print a line of JSON for each round
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run<R: Playable>(self) -> Result<()> {
        let mut round = Round::default();
        round.folder = self.folder;
        round.origin = if self.from_scratch {
            Origin::Scratch
        } else {
            Origin::BuiltIn
        };
        (round.games, round.nodes) = (self.games as usize, self.nodes);
        (round.window, round.epochs) = (self.window, self.epochs.into());
        let bar = progress_bar(self.rounds.into());
        for _ in 0..self.rounds {
            bar.tick();
            let lesson = R::train(&round)?;
            let line = if self.json {
                serde_json::to_string(&lesson)?
            } else {
                describe(lesson)
            };
            bar.suspend(|| writeln!(io::stdout(), "{line}"))?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        Ok(())
    }
}

fn describe(lesson: Lesson) -> String {
    let ([value, new_value], [loss, new_loss]) = (lesson.value_error, lesson.move_loss);
    format!(
        "{} games, {} positions: value error {value:.4} to {new_value:.4}, move loss {loss:.3} to \
         {new_loss:.3}",
        lesson.games, lesson.positions
    )
}
