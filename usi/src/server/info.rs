//! The `info` lines that report a search.

use std::fmt::Write;

use tsurara_engine::Turn;
use tsurara_engine::book::BookMove;
use tsurara_engine::search::{Bound, Report, Score, score};

use super::rules::Situation;

/// The `info` line for the line at `index` of `report`.
pub(super) fn line(report: &Report<Turn>, index: usize, situation: &Situation) -> String {
    let line = &report.lines[index];
    let mut text = format!(
        "info depth {} seldepth {}",
        line.depth,
        report.selective_depth.max(1)
    );
    if report.lines.len() > 1 {
        let _ = write!(text, " multipv {}", index + 1);
    }
    text += &score_words(line.score);
    if line.bound == Bound::Lower {
        text += " lowerbound";
    }
    let speed = u128::from(report.nodes) * 1_000_000 / report.elapsed.as_micros().max(1);
    let moves = spelled(line.moves.iter().map(|&turn| situation.spell(turn)));
    let _ = write!(
        text,
        " nodes {} nps {speed} hashfull {} time {} pv {moves}",
        report.nodes,
        report.hash_permille,
        report.elapsed.as_millis()
    );
    text
}

fn score_words(value: Score) -> String {
    match score::mate_plies(value) {
        Some(plies) => format!(" score mate {plies}"),
        None => format!(" score cp {value}"),
    }
}

/// The two `info` lines that announce a move from the book, whose line is `turns`.
pub(super) fn book_lines(known: &BookMove, turns: &[Turn], situation: &Situation) -> String {
    let score = known.score.map(score_words).unwrap_or_default();
    format!(
        "info string book {}\ninfo depth {}{score} nodes 0 pv {}",
        known.turn,
        known.depth.unwrap_or(0),
        spelled(turns.iter().map(|&turn| situation.spell(turn)))
    )
}

/// Turns with spaces between them.
pub(super) fn spelled(turns: impl IntoIterator<Item = Turn>) -> String {
    turns
        .into_iter()
        .map(|turn| turn.to_string())
        .collect::<Vec<_>>()
        .join(" ")
}
