//! The `hexomino` command.

mod search;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use tsurara_aux_games::hexomino::{Puzzle, Verdict, decode, to_svg};
use tsurara_engine::search::{Control, Limits, TimeBudget};

use crate::job::{self, Threads};
use crate::output::{ensure_different, print_json, write_file};

/// Hundreds of times the size of any grid.
const LARGEST_FILE: u64 = 1 << 20;

const GRID_HELP: &str = "\
In a grid `.` is a free cell, `#` or a space is outside the box, and the cells of a fixed piece \
share a letter or digit. A line `fix COLUMN,ROW COLUMN,ROW ...` also fixes a piece. A box of 210 \
cells takes the hexominoes, one of 60 the pentominoes and one of 20 the tetrominoes.";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Find a packing, or count them all
    #[command(after_help = GRID_HELP)]
    Solve {
        #[command(flatten)]
        common: Common,
        /// Count the packings instead of showing one
        #[arg(long, conflicts_with = "svg")]
        count: bool,
    },
    /// Tell whether a puzzle has no packing, exactly one or several
    #[command(after_help = GRID_HELP)]
    Verify(Common),
    /// Look for a unique puzzle with as few fixed pieces as possible
    Search(search::Args),
    /// Print a puzzle as a grid; without one, the empty box to type pieces into
    #[command(after_help = GRID_HELP)]
    Show(Io),
}

#[derive(clap::Args)]
struct Io {
    /// A file with a grid, `-` for stdin, or ROWSxCOLUMNS [default: the empty hexomino box]
    puzzle: Option<PathBuf>,
    /// Also draw the result in this SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Common {
    #[command(flatten)]
    io: Io,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = job::seconds)]
    time: Option<Duration>,
    /// Stop after trying about this many placements
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// In a wide open box, another seed finds another packing
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

impl Io {
    fn read(&self) -> Result<Puzzle> {
        let Some(path) = &self.puzzle else {
            return Ok(Puzzle::hexomino_box());
        };
        if let Some(svg) = &self.svg {
            ensure_different(path, svg)?;
        }
        let name = path.to_string_lossy();
        let (name, text) = match &*name {
            "-" => ("stdin", read_text(io::stdin())),
            size if is_size(size) && !path.exists() => (size, Ok(size.to_owned())),
            file => (
                file,
                File::open(path).map_err(Into::into).and_then(read_text),
            ),
        };
        let text = text.with_context(|| format!("cannot read {name}"))?;
        text.parse().with_context(|| name.to_owned())
    }

    /// Prints `headline` and the grids, or else `json`, and draws the grids if asked to.
    fn report(&self, headline: &str, grids: &[Puzzle], json: serde_json::Value) -> Result<()> {
        // A picture that cannot be saved must not cost the result of a long search, nor must a
        // closed pipe cost the picture.
        let drawn = match &self.svg {
            Some(path) if !grids.is_empty() => draw(path, grids),
            _ => Ok(()),
        };
        if self.json {
            print_json(&json)?;
        } else {
            let grids: Vec<String> = grids.iter().map(Puzzle::to_string).collect();
            write!(io::stdout(), "{headline}{}", grids.join("\n"))?;
        }
        drawn
    }
}

fn is_size(text: &str) -> bool {
    let sides = text.split_once(['x', 'X', '×']);
    sides.is_some_and(|(rows, columns)| [rows, columns].iter().all(|it| it.parse::<u16>().is_ok()))
}

fn draw(path: &Path, grids: &[Puzzle]) -> Result<()> {
    write_file(path, to_svg(&grids.iter().collect::<Vec<_>>()).as_bytes())
}

fn read_text(source: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    source.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= LARGEST_FILE,
        "it is larger than 1 MiB"
    );
    Ok(decode(&bytes).into_owned())
}

impl Common {
    /// Starts the threads, and lets Ctrl-C end the search as a limit would.
    fn start(&self) -> Result<(Puzzle, Limits, Control)> {
        let puzzle = self.io.read()?;
        self.threads.install()?;
        let mut limits = Limits::default();
        (limits.nodes, limits.time) = (self.nodes, self.time.map(TimeBudget::fixed));
        Ok((puzzle, limits, job::stop_on_ctrl_c()?))
    }
}

fn solve(common: &Common) -> Result<()> {
    let (puzzle, limits, control) = common.start()?;
    let found = puzzle.find(1, common.seed, &limits, &control);
    let headline = match (found.packings.len(), found.exhausted) {
        (0, true) => "none: there is no packing\n",
        (0, false) => "unknown: the search stopped before it found a packing\n",
        _ => "",
    };
    common.io.report(headline, &found.packings, json!(found))
}

fn count(common: &Common) -> Result<()> {
    let (puzzle, limits, control) = common.start()?;
    let count = puzzle.count(&limits, &control);
    let prefix = if count.exhausted {
        ""
    } else {
        "unknown: the search stopped at "
    };
    let (all, distinct) = (count.packings, count.up_to_symmetry);
    let plural = if all == 1 { "" } else { "s" };
    let headline = format!("{prefix}{all} packing{plural}, {distinct} up to symmetry\n");
    common.io.report(&headline, &[], json!(count))
}

fn verify(common: &Common) -> Result<()> {
    let (puzzle, limits, control) = common.start()?;
    let found = puzzle.find(2, common.seed, &limits, &control);
    let (fixed, nodes) = (puzzle.fixed_pieces(), found.nodes);
    let answer = match (found.verdict(), found.packings.len()) {
        (Verdict::None, _) => "none: there is no packing",
        (Verdict::Unique, _) => "unique: there is exactly one packing",
        (Verdict::Several, _) => "several: here are two packings",
        (Verdict::Unknown, 0) => "unknown: the search stopped before it found a packing",
        (Verdict::Unknown, _) => "unknown: the search stopped after it found this packing",
    };
    let headline = format!("{answer} ({fixed} fixed, {nodes} nodes)\n");
    let json = json!({
        "verdict": found.verdict(),
        "fixed_pieces": fixed,
        "nodes": nodes,
        "packings": found.packings,
    });
    common.io.report(&headline, &found.packings, json)
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Solve {
            common,
            count: false,
        } => solve(&common),
        Command::Solve {
            common,
            count: true,
        } => count(&common),
        Command::Verify(common) => verify(&common),
        Command::Search(args) => search::run(&args),
        Command::Show(io) => {
            let puzzle = io.read()?;
            let json = json!({ "fixed_pieces": puzzle.fixed_pieces(), "puzzle": puzzle });
            io.report("", &[puzzle], json)
        }
    }
}
