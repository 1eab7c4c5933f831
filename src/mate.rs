//! The `mate` command.

pub(crate) mod input;
pub(crate) mod options;

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;
use tsurara_engine::Turn;
use tsurara_puzzles::{Goal, Mate, Solution, Solver, Verdict};

use input::Problem;
use options::{Effort, Notation};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    source: input::Source,
    #[command(flatten)]
    effort: Effort,
    /// Look only for mates of at most this many plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_plies: Option<u32>,
    /// Answer at the first proof instead of shortening the line
    #[arg(long)]
    first: bool,
    /// Leave out futile interpositions, and give the unlisted pieces to the defender
    #[arg(long)]
    composer: bool,
    /// How to write moves
    #[arg(long, value_enum, default_value_t)]
    notation: Notation,
    /// Print one line of JSON for each problem
    #[arg(long)]
    json: bool,
}

/// A verdict as JSON.
#[derive(Serialize)]
pub(crate) struct Answer {
    result: &'static str,
    #[serde(flatten)]
    mate: Option<MateAnswer>,
}

#[derive(Serialize)]
struct MateAnswer {
    plies: usize,
    within: u32,
    shortest: bool,
    line: Vec<String>,
}

impl Answer {
    pub(crate) fn of(verdict: &Verdict) -> Self {
        let (result, mate) = match verdict {
            Verdict::Mate(mate) => ("mate", Some(mate)),
            Verdict::NoMate => ("no-mate", None),
            Verdict::NoShortMate => ("no-short-mate", None),
            Verdict::Unknown => ("unknown", None),
        };
        let mate = mate.map(|mate| MateAnswer {
            plies: mate.line.len(),
            within: mate.within,
            shortest: mate.shortest,
            line: mate.line.iter().map(Turn::to_string).collect(),
        });
        Self { result, mate }
    }
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    sfen: String,
    #[serde(flatten)]
    answer: Answer,
    #[serde(skip_serializing_if = "Option::is_none")]
    japanese: Option<String>,
    nodes: u64,
    seconds: f64,
}

pub fn run(args: Args) -> Result<()> {
    let mut problems = args.source.problems()?;
    let mut limits = args.effort.limits()?;
    limits.max_plies = args.max_plies;
    if args.first {
        limits.goal = Goal::FirstProof;
    }
    if args.composer {
        options::follow_composers(&mut problems, &mut limits);
    }
    let mut solver = Solver::new(args.effort.memory());
    let mut solutions = Vec::new();
    for problem in &problems {
        let solution = solver.solve(&problem.game, &limits);
        if args.json {
            print_row(problem, &solution, args.notation)?;
        } else {
            if problems.len() > 1 {
                write!(io::stdout(), "{}: ", problem.name)?;
            }
            print_solution(problem, &solution, &args)?;
        }
        solutions.push(solution);
        if limits.is_stopped() {
            break;
        }
    }
    if problems.len() > 1 && !args.json {
        print_totals(&solutions)?;
    }
    Ok(())
}

/// Such as `mate in 5 (shortest)`.
pub(crate) fn headline(mate: &Mate) -> String {
    let plies = mate.line.len();
    if mate.shortest {
        format!("mate in {plies} (shortest)")
    } else if mate.within as usize == plies {
        format!("mate in {plies} (not proved shortest)")
    } else {
        format!(
            "mate in {plies} (not proved shortest; no defence lasts beyond {})",
            mate.within
        )
    }
}

fn print_solution(problem: &Problem, solution: &Solution, args: &Args) -> Result<()> {
    let verdict = match &solution.verdict {
        Verdict::Mate(mate) => headline(mate),
        Verdict::NoMate => "no mate".into(),
        Verdict::NoShortMate => format!("no mate within {}", args.max_plies.unwrap_or_default()),
        Verdict::Unknown => "unknown: a limit came first".into(),
    };
    let mut out = io::stdout();
    writeln!(
        out,
        "{verdict}, {} nodes, {:.3} s",
        solution.nodes,
        solution.time.as_secs_f64()
    )?;
    if let Verdict::Mate(mate) = &solution.verdict {
        writeln!(out, "{}", args.notation.line(&problem.game, &mate.line))?;
    }
    Ok(())
}

fn print_row(problem: &Problem, solution: &Solution, notation: Notation) -> Result<()> {
    let japanese = match (&solution.verdict, notation) {
        (Verdict::Mate(mate), Notation::Japanese) => Some(notation.line(&problem.game, &mate.line)),
        _ => None,
    };
    let row = Row {
        name: &problem.name,
        sfen: problem.game.position().to_string(),
        answer: Answer::of(&solution.verdict),
        japanese,
        nodes: solution.nodes,
        seconds: solution.time.as_secs_f64(),
    };
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&row)?)?)
}

fn print_totals(solutions: &[Solution]) -> io::Result<()> {
    let count = |wanted: fn(&Verdict) -> bool| {
        solutions
            .iter()
            .filter(|each| wanted(&each.verdict))
            .count()
    };
    let mates = count(|verdict| matches!(verdict, Verdict::Mate(_)));
    let unknown = count(|verdict| *verdict == Verdict::Unknown);
    let seconds: f64 = solutions
        .iter()
        .map(|solution| solution.time.as_secs_f64())
        .sum();
    let (total, none) = (solutions.len(), solutions.len() - mates - unknown);
    writeln!(
        io::stdout(),
        "{total} problems: {mates} mate, {none} no mate, {unknown} unknown, {seconds:.3} s"
    )
}
