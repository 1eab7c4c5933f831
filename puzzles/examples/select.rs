//! Makes the puzzles that ship. It reads standard input and writes JSON Lines.
//!
//! - `select mates` and `select tactics` pick from mined puzzles, in the order given.
//! - `select course` poses each row of `data/course.tsv`.
//! - `select again NODES` keeps the tactics whose answer a search of so many nodes leaves standing,
//!   with that search's lines and chances.

use std::collections::HashMap;
use std::error::Error;
use std::io::{self, Write};

use tsurara_engine::search::Control;
use tsurara_puzzles::exhaustive::Exhaustive;
use tsurara_puzzles::mine::{self, Criteria};
use tsurara_puzzles::{Examiner, Lesson, Puzzle, Task, Theme, shipped};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MATES: usize = 300;
/// The most mates of each length. Three-movers are plentiful, and fill what is left.
const QUOTAS: [(u32, usize); 6] = [(11, 15), (9, 25), (7, 50), (5, 75), (1, 50), (3, MATES)];
/// Keeps the test that repeats the confirmation quick.
const MAX_NODES: u64 = 3_000_000;
/// A first look is so short that it may miss a lesson's point, so several are tried.
const LESSON_NODES: [u64; 4] = [1_000, 2_000, 3_000, 5_000];
/// The most tactics of each task.
const TACTICS: usize = 250;
/// Openings repeat their traps, so one answer may serve only so many tactics.
const SAME_ANSWER: usize = 4;

fn main() -> Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let mined = || -> Result<_> {
        let mut puzzles = text
            .lines()
            .map(Puzzle::from_json)
            .collect::<std::result::Result<_, _>>()?;
        mine::remove_duplicates(&mut puzzles);
        Ok(puzzles)
    };
    let mut examiner = Examiner::new(&Control::new());
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let chosen = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["mates"] => mates(mined()?)?,
        ["tactics"] => tactics(mined()?),
        ["course"] => text
            .lines()
            .map(|row| lesson(&mut examiner, row))
            .collect::<Result<_>>()?,
        ["again", nodes] => {
            let nodes = nodes.parse()?;
            (mined()?.iter())
                .filter_map(|puzzle| examiner.search_again(puzzle, nodes))
                .collect()
        }
        _ => return Err("usage: select mates|tactics|course|again NODES".into()),
    };
    for puzzle in chosen {
        writeln!(io::stdout(), "{}", puzzle.to_json())?;
    }
    Ok(())
}

/// Those that need a freeze and that exhaustive search confirms.
fn mates(mut mined: Vec<Puzzle>) -> Result<Vec<Puzzle>> {
    mined.retain(|puzzle| puzzle.themes.contains(&Theme::NeedsFreeze));
    // Rare themes first, so that no quota shuts them out.
    mined.sort_by_key(|puzzle| {
        [Theme::PawnDropMate, Theme::DefenderFreezes].map(|theme| !puzzle.themes.contains(&theme))
    });
    let mut chosen = Vec::new();
    for (plies, quota) in QUOTAS {
        let goal = MATES.min(chosen.len() + quota);
        for puzzle in mined.iter().filter(|puzzle| puzzle.plies() == plies) {
            if chosen.len() == goal {
                break;
            }
            match Exhaustive::new(MAX_NODES).confirms(puzzle) {
                Ok(true) => chosen.push(puzzle.clone()),
                Ok(false) => return Err(format!("exhaustive search refutes {}", puzzle.id).into()),
                Err(error) => writeln!(io::stderr(), "skipped {}: {error}", puzzle.id)?,
            }
        }
    }
    chosen.sort_by_key(|puzzle| (puzzle.plies(), puzzle.grade, puzzle.id.clone()));
    Ok(chosen)
}

/// As many of each grade as there are, up to an equal share of each task.
fn tactics(mut mined: Vec<Puzzle>) -> Vec<Puzzle> {
    let mut uses = HashMap::new();
    mined.retain(|puzzle| {
        let count = uses
            .entry((puzzle.task as u8, puzzle.solution[0]))
            .or_insert(0);
        *count += 1;
        *count <= SAME_ANSWER
            && !shipped()
                .iter()
                .any(|known| known.lesson.is_some() && known.id == puzzle.id)
    });
    mined.sort_by_key(|puzzle| (puzzle.task, puzzle.grade, puzzle.id.clone()));
    let mut chosen = Vec::new();
    for task in [Task::WinningFreeze, Task::SavingFreeze, Task::Guard] {
        let own: Vec<_> = mined.iter().filter(|puzzle| puzzle.task == task).collect();
        let grades = own.chunk_by(|one, other| one.grade == other.grade);
        let mut ranked: Vec<_> = grades.flat_map(|grade| grade.iter().enumerate()).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        chosen.extend(
            ranked
                .iter()
                .take(TACTICS)
                .map(|&(_, &puzzle)| puzzle.clone()),
        );
    }
    chosen.sort_by_key(|puzzle| (puzzle.task, puzzle.grade, puzzle.id.clone()));
    for puzzle in &mut chosen {
        puzzle.source = Some("Tsurara self-play".into());
    }
    chosen
}

/// A row has an SFEN, and what it teaches in Japanese and in English.
fn lesson(examiner: &mut Examiner, row: &str) -> Result<Puzzle> {
    let [sfen, ja, en] = row.split('\t').collect::<Vec<_>>()[..] else {
        return Err(format!("not three cells: {row}").into());
    };
    let (position, mut criteria) = (sfen.parse()?, Criteria::default());
    let mate = examiner.examine(&position, &criteria);
    criteria.tactics = true;
    let puzzle = LESSON_NODES.into_iter().fold(mate, |found, nodes| {
        criteria.nodes = nodes;
        found.or_else(|| examiner.examine(&position, &criteria))
    });
    let mut puzzle = puzzle.ok_or(format!("no puzzle in {sfen}"))?;
    let (ja, en) = (ja.into(), en.into());
    (puzzle.lesson, puzzle.grade) = (Some(Lesson { ja, en }), 1);
    Ok(puzzle)
}
