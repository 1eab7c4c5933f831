//! The `openings` command.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use tsurara_engine::Freezes;
use tsurara_selfplay::openings::{Recipe, generate};

use crate::output::{progress_bar, write_file};
use crate::selfplay::{job, options, values};

const MOST_OPENINGS: i64 = 1_000_000;
const MOST_PLIES: i64 = 200;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  tsurara openings --count 500 --freezes 0 -o ordinary.usi")]
pub struct Args {
    /// How many openings to write, one `position` line each
    #[arg(long, short = 'n', value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=MOST_OPENINGS))]
    count: u32,
    /// Their length in plies
    #[arg(long, value_name = "N", default_value_t = Recipe::new(0).plies, value_parser = clap::value_parser!(u32).range(..=MOST_PLIES))]
    plies: u32,
    /// Freezes for both sides (3) or SENTE:GOTE (3:0); 0 is ordinary shogi [default: 3]
    #[arg(long, value_name = "COUNTS", value_parser = values::freezes)]
    freezes: Option<Freezes>,
    /// The greatest lead that either side may have, in centipawns
    #[arg(long, value_name = "CP", default_value_t = Recipe::new(0).max_score)]
    max_score: u16,
    /// Nodes of the search that judges each opening
    #[arg(long, value_name = "N", default_value_t = Recipe::new(0).nodes, value_parser = values::count)]
    nodes: u64,
    /// Continue the lines of this file instead of the start position
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Picks the moves
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads, which do not change the result [default: one for each core]
    #[arg(long, short = 'j', value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    /// Write to this file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Args {
    fn recipe(&self) -> Result<Recipe> {
        let mut recipe = Recipe::new(self.count as usize);
        if let Some(from) = &self.from {
            recipe.stems = options::read_book(from)?;
            let out = self.out.as_ref().and_then(|out| out.canonicalize().ok());
            let same = out.is_some() && out == from.canonicalize().ok();
            ensure!(
                !same,
                "{} is the input too; write to another file",
                from.display()
            );
        }
        recipe.seed = self.seed;
        recipe.plies = self.plies;
        recipe.freezes = self.freezes;
        recipe.nodes = self.nodes;
        recipe.max_score = self.max_score;
        Ok(recipe)
    }
}

pub fn run(args: Args) -> Result<()> {
    let recipe = args.recipe()?;
    if let Some(folder) = args.out.as_deref().and_then(|out| out.parent()) {
        let exists = folder.as_os_str().is_empty() || folder.is_dir();
        ensure!(exists, "there is no folder {}", folder.display());
    }
    let bar = progress_bar(args.count.into());
    let threads = args.threads.unwrap_or_else(job::cores);
    let openings = generate(&recipe, threads, |found| bar.set_position(found as u64));
    bar.finish_and_clear();
    let text: String = openings?
        .iter()
        .map(|game| format!("position {game}\n"))
        .collect();
    match &args.out {
        Some(path) => write_file(path, text.as_bytes()),
        None => Ok(io::stdout().write_all(text.as_bytes())?),
    }
}
