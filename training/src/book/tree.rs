//! A book as a record with variations.

use std::collections::{HashSet, VecDeque};

use tsurara_engine::book::{Book, BookMove};
use tsurara_engine::{Color, Game, Position};
use tsurara_kifu::score_comment;
use tsurara_kifu::{MAX_NODES, MAX_PLIES, Record};

use super::Error;

/// How much of a book to lay out. The default is all of it.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Extent {
    /// The longest line.
    pub plies: Option<usize>,
    /// How far below the best move a variation may score.
    pub margin: Option<u32>,
}

impl Extent {
    fn admits(self, best: &BookMove, other: &BookMove) -> bool {
        match (self.margin, best.score, other.score) {
            (Some(margin), Some(best), Some(other)) => best.abs_diff(other) <= margin,
            _ => true,
        }
    }
}

/// `game`, continued by the book's lines with the best first. A position that several lines reach
/// is continued only once: on the main line, or else on the first of the shortest.
pub fn to_record(book: &Book, game: &Game, extent: Extent) -> Result<Record, Error> {
    let mut record = Record::from_game(game);
    let longest =
        (extent.plies.unwrap_or(usize::MAX)).min(MAX_PLIES.saturating_sub(game.turns().len()));
    let mut pending = VecDeque::from([(record.last(), game.position().clone(), 0, true)]);
    let (mut seen, mut nodes) = (HashSet::new(), game.turns().len());
    while let Some((parent, position, plies, on_main_line)) = pending.pop_front() {
        let moves = book.moves(&position);
        let Some(best) = moves.first().filter(|_| plies < longest) else {
            continue;
        };
        if !seen.insert(position.key()) {
            record[parent].add_comment("別の手順に合流");
            continue;
        }
        for known in moves.iter().filter(|other| extent.admits(best, other)) {
            nodes += 1;
            if nodes >= MAX_NODES {
                return Err(Error::Invalid(
                    "the book is too large for a record; limit the plies or the margin",
                ));
            }
            let Ok(node) = record.add_turn(parent, known.turn) else {
                continue;
            };
            record[node].comment = comment(&position, known);
            let next = position.after_unchecked(known.turn);
            if on_main_line && known == best {
                pending.push_front((node, next, plies + 1, true));
            } else {
                pending.push_back((node, next, plies + 1, false));
            }
        }
    }
    Ok(record)
}

/// The score is sente's, in the form that ShogiHome draws in its graph.
fn comment(position: &Position, known: &BookMove) -> String {
    let score = known.score.map(|value| match position.side_to_move() {
        Color::Sente => score_comment(value),
        Color::Gote => score_comment(-value),
    });
    let own = (known.comments.iter()).map(|line| line.trim_start_matches(['#', '/']).to_owned());
    own.chain(score).collect::<Vec<_>>().join("\n")
}
