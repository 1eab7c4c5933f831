//! `tsurara book grow`: creates or extends a book.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use tsurara_arena::{cores, stop_on_ctrl_c};
use tsurara_engine::Position;
use tsurara_training::book::{self, Growth, Played};

use super::{load, read_game, read_records};
use crate::output::progress_bar;
use crate::selfplay::values;

const MOST_POSITIONS: i64 = 10_000_000;
const WIDEST: i64 = 1200;

fn defaults() -> Growth {
    Growth::new(Position::startpos())
}

#[derive(clap::Args)]
#[command(after_help = "Give the same command again to resume, or with more positions to go on.")]
pub struct Args {
    /// The book to create or extend
    file: PathBuf,
    /// Where the lines begin: what follows `position` in USI, or an SFEN. Add z0Z0 for a new book
    /// of ordinary shogi
    #[arg(default_value = "startpos")]
    position: String,
    /// How many positions the book should have in the end
    #[arg(long, short = 'n', value_name = "N", default_value_t = defaults().positions as u32, value_parser = clap::value_parser!(u32).range(1..=MOST_POSITIONS))]
    positions: u32,
    /// Nodes for each search
    #[arg(long, value_name = "N", default_value_t = defaults().nodes, value_parser = values::count)]
    nodes: u64,
    /// How many moves each search lists
    #[arg(long, value_name = "N", default_value_t = defaults().width as u16, value_parser = clap::value_parser!(u16).range(1..=WIDEST))]
    width: u16,
    /// Follow the openings of this record or folder of records first; may be repeated
    #[arg(long, value_name = "RECORDS")]
    follow: Vec<PathBuf>,
    /// How much of each record to follow
    #[arg(long, value_name = "N", default_value_t = Played::USUAL_PLIES, requires = "follow")]
    plies: usize,
    /// Extend only the best line after each main first move, until it has this many plies
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u16).range(1..))]
    main_lines: Option<u16>,
    /// Threads, which do not change the result [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let existing = self.file.exists().then(|| load(&self.file)).transpose()?;
        let game = read_game(&self.position, existing.as_deref())?;
        let before = existing.map_or(0, |book| book.positions());
        let mut growth = Growth::new(game.position().clone());
        (growth.positions, growth.width) = (self.positions as usize, self.width.into());
        (growth.nodes, growth.threads) = (self.nodes, self.threads.unwrap_or_else(cores));
        (growth.played, growth.main_lines) = (Played::new(self.plies), self.main_lines);
        let freezes = game.start().freezes();
        read_records(&self.follow, |record| {
            growth.played.add_lines(record, freezes)
        })?;
        ensure!(
            self.follow.is_empty() || growth.played.games() > 0,
            "there is no game to follow"
        );
        growth.stop = stop_on_ctrl_c()?;
        let bar = progress_bar(growth.positions.saturating_sub(before) as u64);
        let outcome = book::grow(&self.file, &growth, |size| {
            bar.set_position(size.saturating_sub(before) as u64);
        });
        bar.finish_and_clear();
        let (name, size) = (self.file.display(), outcome?);
        let remark = if before >= growth.positions {
            "; raise --positions to add more"
        } else {
            ""
        };
        let added = size.saturating_sub(before);
        Ok(writeln!(
            io::stdout(),
            "{name}: {size} positions, {added} of them new{remark}"
        )?)
    }
}
