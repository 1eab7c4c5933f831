//! The `puzzles` command.

mod check;
mod export;
mod journal;
mod mine;
mod play;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use tsurara_puzzles::Puzzle;

use crate::convert::read_input;
use crate::mate::input;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Solve puzzles in the terminal
    Play(play::Args),
    /// Look for other solutions, spare pieces and spare freezes in a composed problem
    Check(check::Args),
    /// Find puzzles in game records or self-play
    Mine(mine::Args),
    /// Write puzzles as KIF, JSON Lines and a printable sheet
    Export(export::Args),
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Play(args) => play::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Mine(args) => mine::run(&args),
        Command::Export(args) => export::run(&args),
    }
}

/// A choice among the puzzles of a file or of the shipped set.
#[derive(clap::Args)]
struct Choice {
    /// A puzzles.jsonl [default: the puzzles that come with the program]
    file: Option<PathBuf>,
    /// Only mates of this many plies
    #[arg(long, value_name = "N")]
    plies: Option<u32>,
    /// Only this grade, from 1 (easiest) to 5
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=5))]
    grade: Option<u8>,
    /// Only the puzzle with this id
    #[arg(long)]
    id: Option<String>,
}

impl Choice {
    fn puzzles(&self) -> Result<Vec<Puzzle>> {
        let mut puzzles = match &self.file {
            Some(path) => input::parse_puzzles(path, &read_input(path)?)?,
            None => tsurara_puzzles::shipped().to_vec(),
        };
        let total = puzzles.len();
        puzzles.retain(|puzzle| {
            self.plies.is_none_or(|plies| plies == puzzle.plies())
                && self.grade.is_none_or(|grade| grade == puzzle.grade)
                && self.id.as_ref().is_none_or(|id| *id == puzzle.id)
        });
        ensure!(!puzzles.is_empty(), "none of the {total} puzzles matches");
        Ok(puzzles)
    }
}
