//! `puzzles export`, and the folder that `puzzles mine` also writes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tsurara_kifu::Format;
use tsurara_puzzles::{Puzzle, export};

use super::Choice;
use crate::output::write_file;

const LIST: &str = "puzzles.jsonl";
const SHEET: &str = "sheet.html";
pub(super) const RECORDS: &str = "kif";

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    choice: Choice,
    /// The folder for puzzles.jsonl, sheet.html and kif/
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let puzzles = args.choice.puzzles()?;
    let input = args
        .choice
        .file
        .as_ref()
        .and_then(|path| path.canonicalize().ok());
    ensure!(
        input.is_none() || input != args.out.join(LIST).canonicalize().ok(),
        "that would overwrite the input: choose another folder for --out"
    );
    write_folder(&args.out, &puzzles)?;
    Ok(writeln!(
        io::stdout(),
        "wrote {} puzzles to {}",
        puzzles.len(),
        args.out.display()
    )?)
}

pub(super) fn write_folder(folder: &Path, puzzles: &[Puzzle]) -> Result<()> {
    let records = folder.join(RECORDS);
    std::fs::create_dir_all(&records)
        .with_context(|| format!("cannot create {}", records.display()))?;
    for puzzle in puzzles {
        let record = export::record(puzzle);
        let (format, bytes) =
            match tsurara_kifu::write(std::slice::from_ref(&record), Format::Kif).to_bytes() {
                Ok(bytes) => (Format::Kif, bytes),
                // The name of its source has a character that Shift_JIS lacks.
                Err(_) => (
                    Format::Kifu,
                    tsurara_kifu::write(&[record], Format::Kifu).to_bytes()?,
                ),
            };
        let name = format!("{:02}-{}.{}", puzzle.plies(), puzzle.id, format.extension());
        write_file(&records.join(name), &bytes)?;
    }
    write_file(&folder.join(SHEET), export::sheet(puzzles).as_bytes())?;
    let lines: String = puzzles
        .iter()
        .map(|puzzle| puzzle.to_json() + "\n")
        .collect();
    write_file(&folder.join(LIST), lines.as_bytes())
}
