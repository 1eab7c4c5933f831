//! `tsurara convert`: game records from one format to another.

use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tsurara_kifu::{Document, Format, LeftOut, MAX_BYTES, NodeId, Record};

use crate::output::{ensure_not_input, write_file};

/// Convert game records between KIF, KI2, CSA, JKF, BOD, USI and SFEN.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tsurara convert game.kif --to csa
  tsurara convert game.csa -o game.kifu
  echo '▲76歩 △34歩 ▲22角成+F銀' | tsurara convert --to usi")]
pub struct Args {
    /// Records in any format and encoding; - or nothing reads standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// kif or ki2 (Shift_JIS); kifu, ki2u, csa, jkf or usi; bod or sfen (the last position)
    #[arg(long, value_name = "FORMAT", required_unless_present = "output")]
    to: Option<Format>,
    /// Write to this file, whose extension can stand in for --to
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Convert only the Nth game of each file
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,
    /// Stop after this many moves; 0 gives the start position
    #[arg(long, value_name = "MOVES")]
    at: Option<usize>,
    /// Allow the output to replace an input
    #[arg(long)]
    force: bool,
    /// Do not say what the format leaves out
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(mut args: Args) -> Result<()> {
    let by_extension = args.output.as_deref().and_then(Format::of_path);
    let format = args
        .to
        .or(by_extension)
        .context("the output's extension names no format: add --to")?;
    if args.files.is_empty() {
        ensure!(
            !io::stdin().is_terminal(),
            "name a file, or pipe a record in"
        );
        args.files.push("-".into());
    }
    let mut left_out = Vec::new();
    let mut bytes = Vec::new();
    let mut failed = 0;
    let mut converted = 0;
    for path in &args.files {
        match convert(path, format, &args, &mut left_out) {
            Ok(content) => {
                if format == Format::Csa && converted > 0 {
                    bytes.extend(b"/\n");
                }
                converted += 1;
                bytes.extend(content);
            }
            Err(error) if args.files.len() == 1 => return Err(error),
            Err(error) => {
                failed += 1;
                writeln!(io::stderr(), "error: {error:#}")?;
            }
        }
        if args.output.is_none() {
            io::stdout().write_all(&std::mem::take(&mut bytes))?;
        }
    }
    if let Some(output) = args.output.as_deref().filter(|_| converted > 0) {
        write_file(output, &bytes)?;
    }
    if !args.quiet && !left_out.is_empty() {
        writeln!(
            io::stderr(),
            "note: left out of the {format}: {}",
            describe(&left_out)
        )?;
    }
    ensure!(
        failed == 0,
        "{failed} of {} files could not be converted",
        args.files.len()
    );
    Ok(())
}

fn convert(
    path: &Path,
    format: Format,
    args: &Args,
    left_out: &mut Vec<LeftOut>,
) -> Result<Vec<u8>> {
    if let Some(output) = args
        .output
        .as_deref()
        .filter(|_| !args.force && !is_stdin(path))
    {
        ensure_not_input(path, output)?;
    }
    let document = read_records(path)?;
    for warning in &document.warnings {
        writeln!(io::stderr(), "warning: {}: {warning}", shown(path))?;
    }
    let records = select(document.records, args).with_context(|| shown(path))?;
    let written = tsurara_kifu::write(&records, format);
    for what in &written.left_out {
        if !left_out.contains(what) {
            left_out.push(what.clone());
        }
    }
    if args.output.is_none() && io::stdout().is_terminal() {
        return Ok(written.text.into());
    }
    written.to_bytes().with_context(|| {
        format!(
            "{}: cannot be written as {format}, but can as {format}u",
            shown(path)
        )
    })
}

fn select(mut records: Vec<Record>, args: &Args) -> Result<Vec<Record>> {
    if let Some(number) = args.game.map(|number| number as usize) {
        ensure!(
            number <= records.len(),
            "there is no game {number}: the last is {}",
            records.len()
        );
        records = vec![records.swap_remove(number - 1)];
    }
    if let Some(moves) = args.at {
        for record in &mut records {
            let played = record.game().turns().len();
            ensure!(
                moves <= played,
                "there is no move {moves}: the last is {played}"
            );
            let last = record
                .line_from(NodeId::ROOT)
                .nth(moves)
                .unwrap_or(NodeId::ROOT);
            while let Some(next) = record[last].next() {
                record.remove(next);
            }
        }
    }
    Ok(records)
}

/// A list for people, with the headers gathered at its end.
pub fn describe(left_out: &[LeftOut]) -> String {
    let (headers, others): (Vec<_>, Vec<_>) = left_out
        .iter()
        .partition(|what| matches!(what, LeftOut::Header(_)));
    let mut parts: Vec<_> = others.iter().map(ToString::to_string).collect();
    if !headers.is_empty() {
        let names: Vec<_> = headers
            .iter()
            .map(|what| what.to_string().replacen("header ", "", 1))
            .collect();
        parts.push(format!("headers ({})", names.join(", ")));
    }
    parts.join(", ")
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// An input's name in messages.
pub fn shown(path: &Path) -> String {
    if is_stdin(path) {
        "standard input".into()
    } else {
        path.display().to_string()
    }
}

/// The content of a file, or of standard input for `-`, if a record can be so large.
pub fn read_input(path: &Path) -> Result<Vec<u8>> {
    let limit = MAX_BYTES as u64;
    let read = || -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut size = 0;
        if is_stdin(path) {
            io::stdin().take(limit + 1).read_to_end(&mut bytes)?;
        } else {
            let file = std::fs::File::open(path)?;
            size = file.metadata()?.len();
            if size <= limit {
                bytes.reserve_exact(size as usize + 1);
                file.take(limit + 1).read_to_end(&mut bytes)?;
            }
        }
        ensure!(
            size.max(bytes.len() as u64) <= limit,
            "over the limit of {} MiB in a file",
            limit >> 20
        );
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", shown(path)))
}

/// The games in a file, or on standard input for `-`.
pub fn read_records(path: &Path) -> Result<Document> {
    tsurara_kifu::read(&read_input(path)?).with_context(|| shown(path))
}
