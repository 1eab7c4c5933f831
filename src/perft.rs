//! `tsurara perft`: counts the game tree.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;
use tsurara_engine::Game;
use tsurara_engine::perft::{Leaves, perft};

use crate::output::print_json;

/// Deeper than could ever finish.
const MAX_DEPTH: i64 = 32;

#[derive(clap::Args)]
pub struct Args {
    /// Plies to count
    #[arg(value_parser = clap::value_parser!(u8).range(0..=MAX_DEPTH))]
    depth: u8,
    /// An SFEN, or what follows `position` in USI; "startpos z3Z3" is Freeze Shogi
    #[arg(default_value = "startpos")]
    position: String,
    /// Also give the count below each first move
    #[arg(long)]
    divide: bool,
    /// Write every move of the last ply to a list, rather than counting sets
    #[arg(long)]
    list_leaves: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    nodes: u64,
    seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    divide: Option<BTreeMap<String, u64>>,
}

pub fn run(args: Args) -> Result<()> {
    let game: Game = args.position.parse()?;
    let position = game.position();
    let leaves = if args.list_leaves {
        Leaves::Listed
    } else {
        Leaves::Counted
    };
    let started = Instant::now();
    let divide = (args.divide && args.depth > 0).then(|| {
        let count = |turn| {
            let next = position.after_unchecked(turn);
            (turn.to_string(), perft(&next, args.depth - 1, leaves))
        };
        position
            .legal_turns()
            .into_iter()
            .map(count)
            .collect::<BTreeMap<_, _>>()
    });
    let nodes = divide.as_ref().map_or_else(
        || perft(position, args.depth, leaves),
        |counts| counts.values().sum(),
    );
    let seconds = started.elapsed().as_secs_f64();
    if args.json {
        return print_json(&Summary {
            nodes,
            seconds,
            divide,
        });
    }
    let mut out = io::stdout().lock();
    for (turn, count) in divide.iter().flatten() {
        writeln!(out, "{turn}: {count}")?;
    }
    writeln!(out, "{nodes}")?;
    Ok(())
}
