//! `hexomino search`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use serde_json::json;
use tsurara_aux_games::hexomino::Minimiser;

use super::{Common, read_text};
use crate::output::{ensure_different, write_file};

/// A new record is saved at once, and other progress this often.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    common: Common,
    /// Stop at a unique puzzle with this few fixed pieces [default: go on until Ctrl-C]
    #[arg(long, value_name = "PIECES")]
    goal: Option<usize>,
    /// Keep the search's state in this file, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    if let (Some(state), Some(svg)) = (&args.state, &args.common.io.svg) {
        ensure_different(state, svg)?;
    }
    let (start, limits, control) = args.common.start()?;
    let state = args.state.as_deref();
    let mut search = match state.filter(|path| path.exists()) {
        Some(path) => (std::fs::File::open(path).map_err(Into::into))
            .and_then(read_text)
            .and_then(|saved| Ok(Minimiser::resume(&start, &saved)?))
            .with_context(|| format!("cannot resume from {}", path.display()))?,
        None => Minimiser::new(&start, args.common.seed, &limits, &control)?,
    };
    save(&search, state)?;

    let spinner = ProgressBar::new_spinner();
    let (mut record, mut saved_at) = (search.puzzle().fixed_pieces(), Instant::now());
    search.run(args.goal.unwrap_or(0), &limits, &control, |search| {
        let (pieces, rounds) = (search.puzzle().fixed_pieces(), search.rounds());
        let difficulty = search.difficulty();
        let progress = format!("round {rounds}: unique with {pieces}; next at {difficulty:.0e}");
        log::info!("{progress}");
        spinner.set_message(progress);
        if pieces < record || saved_at.elapsed() >= SAVE_INTERVAL {
            (record, saved_at) = (pieces, Instant::now());
            if let Err(error) = save(search, state) {
                // The search is worth more than its checkpoint, and the last save will try again.
                let _ = spinner.suspend(|| writeln!(io::stderr(), "warning: {error:#}"));
            }
        }
    });
    spinner.finish_and_clear();

    let saved = save(&search, state);
    let (puzzle, rounds) = (search.puzzle(), search.rounds());
    let pieces = puzzle.fixed_pieces();
    let headline = format!("// unique with {pieces} fixed, after {rounds} rounds\n");
    let json = json!({
        "fixed_pieces": pieces,
        "rounds": rounds,
        "puzzle": puzzle,
        "packing": search.packing(),
    });
    args.common.io.report(&headline, &[puzzle], json)?;
    saved
}

fn save(search: &Minimiser, path: Option<&Path>) -> Result<()> {
    path.map_or(Ok(()), |path| write_file(path, search.save().as_bytes()))
}
