//! `puzzles mine`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};
use serde::Serialize;
use tsurara_engine::{Freezes, Game};
use tsurara_kifu::Format;
use tsurara_puzzles::mine::{self, Criteria};
use tsurara_puzzles::{Puzzle, Solver, Theme};
use walkdir::WalkDir;

use super::export;
use super::journal::Journal;
use crate::convert::read_input;
use crate::mate::input;
use crate::output::{print_json, progress_bar};

/// The MiB of each thread's solver.
const SOLVER_MEMORY: usize = 64;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Game records in any format, or folders of them, such as the output of `selfplay`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder for puzzles.jsonl, sheet.html and kif/. Run again with it to resume
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The shortest mate to keep
    #[arg(long, value_name = "N", default_value_t = *Criteria::default().plies.start())]
    min_plies: u32,
    /// The longest mate to keep
    #[arg(long, value_name = "N", default_value_t = *Criteria::default().plies.end())]
    max_plies: u32,
    /// Keep only mates that the attacker cannot match without freezes
    #[arg(long)]
    needs_freeze: bool,
    /// Try every position with these freezes left, gote's first, in place of the game's own
    #[arg(long, value_name = "z1Z1")]
    freezes: Option<Freezes>,
    /// Nodes for a first look at each position
    #[arg(long, value_name = "N", default_value_t = Criteria::default().nodes)]
    nodes: u64,
    /// Games to mine at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    games: usize,
    puzzles: usize,
    duplicates: usize,
    by_plies: BTreeMap<u32, usize>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    ensure!(
        args.min_plies <= args.max_plies,
        "--min-plies is above --max-plies"
    );
    let mut criteria = Criteria::default();
    criteria.plies = args.min_plies..=args.max_plies;
    criteria.theme = args.needs_freeze.then_some(Theme::NeedsFreeze);
    criteria.freezes = args.freezes;
    criteria.nodes = args.nodes;

    let games = read_games(args)?;
    let journal = Journal::open(&args.out, &criteria)?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(args.threads.map_or(0, usize::from))
        .build()?;
    let mut puzzles = pool.install(|| mine_all(&games, &criteria, &journal))?;
    let found = puzzles.len();
    mine::remove_duplicates(&mut puzzles);
    puzzles.sort_by_key(|puzzle| (puzzle.plies(), puzzle.grade));
    export::write_folder(&args.out, &puzzles)?;

    let mut by_plies = BTreeMap::new();
    for puzzle in &puzzles {
        *by_plies.entry(puzzle.plies()).or_default() += 1;
    }
    let summary = Summary {
        games: games.len(),
        puzzles: puzzles.len(),
        duplicates: found - puzzles.len(),
        by_plies,
    };
    if args.json {
        print_json(&summary)
    } else {
        Ok(print_summary(&summary, &args.out)?)
    }
}

fn print_summary(summary: &Summary, folder: &Path) -> io::Result<()> {
    let Summary {
        games,
        puzzles,
        duplicates,
        by_plies,
    } = summary;
    let mut out = io::stdout();
    writeln!(
        out,
        "games: {games}, puzzles: {puzzles}, duplicates removed: {duplicates}"
    )?;
    for (plies, count) in by_plies {
        writeln!(out, "  mate in {plies}: {count}")?;
    }
    writeln!(out, "written to {}", folder.display())
}

fn mine_all(
    games: &[(String, Game)],
    criteria: &Criteria,
    journal: &Journal,
) -> Result<Vec<Puzzle>> {
    let bar = progress_bar(games.len() as u64);
    let mine_one = |solver: &mut Solver, (name, game): &(String, Game)| {
        let finds = journal.finds(game, || {
            mine::mine(solver, game, criteria)
                .into_iter()
                .map(|find| (find.ply, find.puzzle))
                .collect()
        })?;
        bar.inc(1);
        let sourced = finds.into_iter().map(|(ply, mut puzzle)| {
            puzzle.source = Some(format!("{name}, after {ply} plies"));
            puzzle
        });
        Ok(sourced.collect())
    };
    let puzzles: Result<Vec<Vec<Puzzle>>> = games
        .par_iter()
        .map_init(|| Solver::new(SOLVER_MEMORY), mine_one)
        .collect();
    bar.finish_and_clear();
    Ok(puzzles?.concat())
}

/// Every game with its name. A bad file that was named is an error; one in a folder is skipped.
fn read_games(args: &Args) -> Result<Vec<(String, Game)>> {
    let own_records = args.out.join(export::RECORDS).canonicalize().ok();
    let mut games = Vec::new();
    for path in &args.paths {
        if !path.is_dir() {
            games.extend(read_file(path)?);
            continue;
        }
        let is_input = |entry: &walkdir::DirEntry| {
            own_records.is_none() || entry.path().canonicalize().ok() != own_records
        };
        for entry in WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_input)
        {
            let file = entry?.into_path();
            if file.is_file() && Format::of_path(&file).is_some() {
                match read_file(&file) {
                    Ok(read) => games.extend(read),
                    Err(error) => writeln!(io::stderr(), "warning: skipped {error:#}")?,
                }
            }
        }
    }
    ensure!(!games.is_empty(), "found no game record");
    Ok(games)
}

fn read_file(path: &Path) -> Result<Vec<(String, Game)>> {
    let (records, _) = input::parse_records(path, &read_input(path)?)?;
    let file = path
        .file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy();
    let name = |number: usize| {
        if records.len() > 1 {
            format!("{file} #{number}")
        } else {
            file.to_string()
        }
    };
    Ok((1..)
        .zip(&records)
        .map(|(number, record)| (name(number), record.game()))
        .collect())
}
