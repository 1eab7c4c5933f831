//! Picks the puzzles that ship from mined ones: `select < mined.jsonl > chosen.jsonl`.
//!
//! It keeps those that need a freeze and that exhaustive search confirms, in the order given.

use std::error::Error;
use std::io::{self, BufRead, Write};

use tsurara_puzzles::exhaustive::Exhaustive;
use tsurara_puzzles::{Puzzle, Theme, mine};

const TOTAL: usize = 300;
/// The most puzzles of each length. Three-movers are plentiful, and fill what is left.
const QUOTAS: [(u32, usize); 6] = [(11, 15), (9, 25), (7, 50), (5, 75), (1, 50), (3, TOTAL)];
/// Keeps the test that repeats the confirmation quick.
const MAX_NODES: u64 = 3_000_000;

fn main() -> Result<(), Box<dyn Error>> {
    let mut mined = Vec::new();
    for line in io::stdin().lock().lines() {
        mined.push(Puzzle::from_json(&line?)?);
    }
    mine::remove_duplicates(&mut mined);
    mined.retain(|puzzle| puzzle.themes.contains(&Theme::NeedsFreeze));
    // Rare themes first, so that no quota shuts them out.
    mined.sort_by_key(|puzzle| {
        [Theme::PawnDropMate, Theme::DefenderFreezes].map(|theme| !puzzle.themes.contains(&theme))
    });

    let mut chosen = Vec::new();
    for (plies, quota) in QUOTAS {
        let goal = TOTAL.min(chosen.len() + quota);
        for puzzle in mined.iter().filter(|puzzle| puzzle.plies() == plies) {
            if chosen.len() == goal {
                break;
            }
            match Exhaustive::new(MAX_NODES).confirms(puzzle) {
                Ok(true) => chosen.push(puzzle),
                Ok(false) => return Err(format!("exhaustive search refutes {}", puzzle.id).into()),
                Err(error) => writeln!(io::stderr(), "skipped {}: {error}", puzzle.id)?,
            }
        }
    }
    chosen.sort_by_key(|puzzle| (puzzle.plies(), puzzle.grade, &puzzle.id));
    for puzzle in chosen {
        writeln!(io::stdout(), "{}", puzzle.to_json())?;
    }
    Ok(())
}
