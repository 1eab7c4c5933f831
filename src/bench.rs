//! `tsurara bench`: fixed searches, for a repeatable node count and a speed.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use tsurara_engine::search::{Control, Depth, Limits};
use tsurara_engine::{Engine, Freezes, Game, Position, cpu};

use crate::output::print_json;

/// One SFEN a line, from the opening to the endgame.
const POSITIONS: &str = include_str!("bench.sfen");

#[derive(clap::Args)]
pub struct Args {
    /// The depth of each search
    #[arg(long, default_value_t = 12, value_parser = clap::value_parser!(Depth).range(1..=64))]
    depth: Depth,
    /// Search threads; the node count repeats only with one
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=Engine::MAX_THREADS as i64))]
    threads: u16,
    /// The size of the hash table in MB
    #[arg(long, default_value_t = 16)]
    hash: usize,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Speed {
    nodes: u64,
    seconds: f64,
    nodes_per_second: u64,
}

impl Speed {
    fn new(nodes: u64, seconds: f64) -> Self {
        Self {
            nodes,
            seconds,
            nodes_per_second: (nodes as f64 / seconds) as u64,
        }
    }
}

#[derive(Serialize)]
struct Summary {
    cpu_path: &'static str,
    ordinary: Speed,
    freeze: Speed,
    total: Speed,
}

fn measure(engine: &mut Engine, freezes: Freezes, depth: Depth) -> Result<Speed> {
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for sfen in POSITIONS.lines() {
        engine.clear();
        let game = Game::new(sfen.parse::<Position>()?.with_freezes(freezes));
        let report = engine.search(&game, &Limits::depth(depth), &Control::new(), |_| {});
        nodes += report.nodes;
        time += report.elapsed;
    }
    Ok(Speed::new(nodes, time.as_secs_f64()))
}

pub fn run(args: Args) -> Result<()> {
    let mut engine = Engine::new(args.hash)?;
    engine.set_threads(args.threads.into());
    let ordinary = measure(&mut engine, Freezes::NONE, args.depth)?;
    let freeze = measure(&mut engine, Freezes::STANDARD, args.depth)?;
    let total = Speed::new(
        ordinary.nodes + freeze.nodes,
        ordinary.seconds + freeze.seconds,
    );
    let summary = Summary {
        cpu_path: cpu::path_name(),
        ordinary,
        freeze,
        total,
    };
    if args.json {
        return print_json(&summary);
    }
    let mut out = io::stdout().lock();
    writeln!(out, "cpu path: {}", summary.cpu_path)?;
    for (name, speed) in [
        ("ordinary", summary.ordinary),
        ("freeze", summary.freeze),
        ("total", summary.total),
    ] {
        writeln!(
            out,
            "{name}: {} nodes {} nps",
            speed.nodes, speed.nodes_per_second
        )?;
    }
    Ok(())
}
