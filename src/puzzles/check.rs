//! `puzzles check`.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};
use tsurara_engine::{Game, Hand, Kind, Turn};
use tsurara_puzzles::check::{self, Alternative, Finding, FreezeReport, Intent, Report};
use tsurara_puzzles::{Solver, Verdict};

use crate::mate::input::{Problem, Source};
use crate::mate::options::{self, Effort, Notation};
use crate::mate::{Answer, headline};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    effort: Effort,
    /// Judge as in a game: the defender has only the pieces listed, and every interposition counts
    #[arg(long)]
    game_rules: bool,
    /// How to write moves
    #[arg(long, value_enum, default_value_t)]
    notation: Notation,
    /// Print one line of JSON for each problem
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut problems = args.source.problems()?;
    let mut limits = args.effort.limits()?;
    if !args.game_rules {
        options::follow_composers(&mut problems, &mut limits);
    }
    let mut solver = Solver::new(args.effort.memory());
    let mut out = io::stdout();
    for problem in &problems {
        let finding = check::check(
            &mut solver,
            problem.game.position(),
            &problem.intended,
            &limits,
        );
        if args.json {
            writeln!(out, "{}", to_json(problem, &finding))?;
        } else {
            if problems.len() > 1 {
                write!(out, "{}: ", problem.name)?;
            }
            writeln!(out, "{}", conclusion(&finding))?;
            if let Finding::Solved(report) = &finding {
                describe(&problem.game, report, args.notation)
                    .iter()
                    .try_for_each(|line| writeln!(out, "  {line}"))?;
            }
        }
        if limits.is_stopped() {
            break;
        }
    }
    Ok(())
}

fn conclusion(finding: &Finding) -> &'static str {
    match finding {
        Finding::Solved(report) if report.is_sound() => "sound",
        Finding::Solved(report) if report.is_flawed() => "flawed",
        Finding::Solved(_) | Finding::Unknown => "undecided",
        Finding::NoMate => "no mate",
    }
}

fn describe(game: &Game, report: &Report, notation: Notation) -> Vec<String> {
    let after = |ply: usize, turns: &[Turn]| {
        let mut game = game.clone();
        for &turn in &report.mate.line[..ply] {
            game.try_play(turn).expect("the solution is legal");
        }
        notation.line(&game, turns)
    };
    let mut lines = vec![format!(
        "{}: {}",
        headline(&report.mate),
        after(0, &report.mate.line)
    )];
    lines.extend(
        report
            .intent
            .map(|intent| format!("the given solution {}", describe_intent(intent))),
    );
    for alternative in &report.alternatives {
        let Alternative { ply, line, .. } = alternative;
        let sort = if report.is_minor(alternative) {
            "another last move (tolerated)"
        } else {
            "another solution"
        };
        lines.push(format!(
            "{sort} at ply {}, {} in all: {}",
            ply + 1,
            ply + line.len(),
            after(*ply, line)
        ));
    }
    for &(ply, mv) in &report.undecided {
        lines.push(format!("undecided at ply {}: {mv}", ply + 1));
    }
    if report.alternatives.is_empty() && report.undecided.is_empty() {
        lines.push("no other solution".into());
    }
    lines.push(format!(
        "left in hand: {}",
        describe_hand(report.spare_pieces)
    ));
    lines.extend(report.freezes.iter().flat_map(describe_freezes));
    lines
}

fn describe_intent(intent: Intent) -> String {
    match intent {
        Intent::Holds => "holds".into(),
        Intent::Beaten => "is longer than that".into(),
        Intent::FailsAt(ply) => format!("fails at ply {}", ply + 1),
        _ => "is undecided".into(),
    }
}

fn held(hand: Hand) -> impl Iterator<Item = (Kind, u8)> {
    Kind::IN_HAND
        .into_iter()
        .map(move |kind| (kind, hand.count(kind)))
        .filter(|&(_, count)| count > 0)
}

fn describe_hand(hand: Hand) -> String {
    let pieces: Vec<_> = held(hand)
        .map(|(kind, count)| format!("{count} {kind}{}", if count > 1 { "s" } else { "" }))
        .collect();
    if pieces.is_empty() {
        "nothing".into()
    } else {
        pieces.join(", ")
    }
}

fn describe_freezes(freezes: &FreezeReport) -> Vec<String> {
    let mut lines = Vec::new();
    if freezes.given > 0 {
        let needed = freezes
            .needed
            .map_or("undecided how many".into(), |needed| needed.to_string());
        lines.push(format!(
            "attacker's freezes needed: {needed} of {}",
            freezes.given
        ));
    }
    for (side, verdict) in [
        ("attacker", &freezes.without_attackers),
        ("defender", &freezes.without_defenders),
    ] {
        let result = match verdict {
            None => continue,
            Some(Verdict::Mate(mate)) => headline(mate),
            Some(Verdict::NoMate) => "no mate".into(),
            Some(_) => "undecided".into(),
        };
        lines.push(format!("without the {side}'s freezes: {result}"));
    }
    lines
}

fn to_json(problem: &Problem, finding: &Finding) -> Value {
    let mut row = json!({
        "name": problem.name,
        "sfen": problem.game.position().to_string(),
        "conclusion": conclusion(finding),
    });
    let Finding::Solved(report) = finding else {
        return row;
    };
    let alternatives = report.alternatives.iter().map(|alternative| {
        let line: Vec<_> = alternative.line.iter().map(Turn::to_string).collect();
        json!({ "ply": alternative.ply + 1, "line": line, "tolerated": report.is_minor(alternative) })
    });
    let undecided = report
        .undecided
        .iter()
        .map(|(ply, mv)| json!({ "ply": ply + 1, "move": mv.to_string() }));
    row["solution"] = json!(Answer::of(&Verdict::Mate(report.mate.clone())));
    row["given_solution"] = json!(report.intent.map(describe_intent));
    row["alternatives"] = alternatives.collect();
    row["undecided"] = undecided.collect();
    row["left_in_hand"] = held(report.spare_pieces)
        .map(|(kind, count)| (kind.usi(), count))
        .collect();
    row["freezes"] = json!(report.freezes.as_ref().map(|freezes| json!({
        "given": freezes.given,
        "needed": freezes.needed,
        "without_attackers": freezes.without_attackers.as_ref().map(Answer::of),
        "without_defenders": freezes.without_defenders.as_ref().map(Answer::of),
    })));
    row
}
