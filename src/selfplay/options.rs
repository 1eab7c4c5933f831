//! How games begin and end, for `selfplay` and `match` alike.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tsurara_selfplay::openings::{Book, Openings};
use tsurara_selfplay::{DrawRule, ResignRule, Rules};

use super::job::warn;

const LARGEST_BOOK_MIB: u64 = 512;

#[derive(clap::Args)]
#[command(next_help_heading = "Openings")]
pub struct OpeningOptions {
    /// Picks the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// A file of openings, one USI position or SFEN a line
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Random plies at the start, or after a line of the file [default: 8, or 0 with a file]
    #[arg(long, value_name = "N")]
    random_plies: Option<u32>,
}

impl OpeningOptions {
    pub fn load(&self) -> Result<Openings> {
        let mut openings = match &self.openings {
            Some(path) => Openings {
                book: read_book(path)?,
                random_plies: 0,
            },
            None => Openings::default(),
        };
        openings.random_plies = self.random_plies.unwrap_or(openings.random_plies);
        Ok(openings)
    }
}

pub fn read_book(path: &Path) -> Result<Book> {
    let read = || -> Result<Book> {
        let (mut bytes, largest) = (Vec::new(), LARGEST_BOOK_MIB << 20);
        File::open(path)?
            .take(largest + 1)
            .read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= largest,
            "it is larger than {LARGEST_BOOK_MIB} MiB"
        );
        Ok(Book::from_bytes(&bytes)?)
    };
    read().with_context(|| format!("cannot read the openings in {}", path.display()))
}

/// Searches without a clock play the same game again from the same opening.
pub fn warn_of_repeats(openings: &Openings, needed: u64) {
    let lines = openings.book.lines() as u64;
    if openings.random_plies == 0 && lines < needed {
        warn(&format!(
            "{needed} openings are needed and there are only {lines}, so games will repeat; \
             add --random-plies"
        ));
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Endings")]
pub struct RuleOptions {
    /// Draw a game that is undecided after this many plies
    #[arg(long, value_name = "N", default_value_t = Rules::default().max_plies)]
    max_plies: u32,
    /// Adjudicate a win when both players see a lead of this many centipawns
    #[arg(long, value_name = "CP")]
    resign_score: Option<u16>,
    /// ... for this many plies in a row
    #[arg(long, value_name = "N", default_value_t = 6, requires = "resign_score")]
    resign_plies: u32,
    /// Adjudicate a draw when both players see a lead of at most this many centipawns
    #[arg(long, value_name = "CP")]
    draw_score: Option<u16>,
    /// ... for this many plies in a row
    #[arg(long, value_name = "N", default_value_t = 20, requires = "draw_score")]
    draw_plies: u32,
    /// ... in a game of at least this many plies
    #[arg(long, value_name = "N", default_value_t = 160, requires = "draw_score")]
    draw_after: u32,
}

impl RuleOptions {
    pub fn rules(&self) -> Rules {
        let mut rules = Rules::default();
        rules.max_plies = self.max_plies;
        rules.resign = self.resign_score.map(|score| ResignRule {
            score,
            plies: self.resign_plies,
        });
        rules.draw = self.draw_score.map(|score| DrawRule {
            score,
            plies: self.draw_plies,
            after: self.draw_after,
        });
        rules
    }
}
