//! Reads and checks the first COUNT files of a folder, and prints the games, the moves, the
//! seconds and the peak memory in KiB (0 where that is unknown). `kifu/checks/speed.py` runs it.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

fn peak_memory() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let (_, rest) = status.split_once("VmHWM:")?;
    rest.split_whitespace().next()?.parse().ok()
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [folder, extension, count] = &arguments[..] else {
        return Err(
            "usage: read_speed FOLDER EXTENSION COUNT, for files named 0.EXTENSION and on".into(),
        );
    };
    let (mut games, mut moves) = (0, 0);
    let started = Instant::now();
    for number in 0..count.parse::<usize>()? {
        let bytes = std::fs::read(PathBuf::from(folder).join(format!("{number}.{extension}")))?;
        for record in tsurara_kifu::read(&bytes)?.records {
            games += 1;
            moves += record
                .main_line()
                .filter_map(|id| record[id].action().played())
                .count();
        }
    }
    let seconds = started.elapsed().as_secs_f64();
    writeln!(
        io::stdout(),
        "{games} {moves} {seconds} {}",
        peak_memory().unwrap_or(0)
    )?;
    Ok(())
}
