//! What long-running commands share: threads, time limits and Ctrl-C.

use std::time::Duration;

use anyhow::{Context, Result};
use tsurara_engine::search::Control;

/// The status with which shells report a program that Ctrl-C ended.
pub const INTERRUPTED: i32 = 130;

#[derive(clap::Args)]
pub struct Threads {
    /// Threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Sizes rayon's global pool.
    pub fn install(&self) -> Result<()> {
        install_threads(self.threads.unwrap_or(0))
    }
}

/// Zero stands for one thread a core.
pub fn install_threads(threads: u16) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
    pool.build_global().context("cannot start the threads")
}

/// A control that the first Ctrl-C stops. The second ends the program at once.
pub fn stop_on_ctrl_c() -> Result<Control> {
    let control = Control::new();
    let handle = control.clone();
    let handler = move || {
        if handle.is_stopped() {
            std::process::exit(INTERRUPTED);
        }
        handle.stop();
    };
    ctrlc::set_handler(handler).context("cannot listen for Ctrl-C")?;
    Ok(control)
}

/// Parses a positive number of seconds.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let duration = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a positive number of seconds")
}
