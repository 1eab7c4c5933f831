//! Puzzles for other programs and for paper.

use minijinja::{Environment, context};
use serde::Serialize;
use tsurara_engine::{Color, Game, Kind, Position, Square};
use tsurara_kifu::{Ending, Record, notation};

use crate::Puzzle;

/// A record whose main line is the solution, with the headers that problem collections use.
pub fn record(puzzle: &Puzzle) -> Record {
    let mut game = Game::new(puzzle.position.clone());
    // The fields are public, so the solution may have been edited: it is kept as far as it is legal.
    let complete = puzzle
        .solution
        .iter()
        .all(|&turn| game.try_play(turn).is_ok());
    let mut record = Record::from_game(&game);
    if complete {
        record.add_ending(record.last(), Ending::Mate);
    }
    record.set_header("作品番号", &puzzle.id);
    record.set_header("手数", &puzzle.plies().to_string());
    record.set_header("備考", &format!("難易度{}", puzzle.grade));
    record.set_header("出典", puzzle.source.as_deref().unwrap_or_default());
    record
}

/// A self-contained HTML page to print: six diagrams to an A4 sheet, then the solutions.
pub fn sheet(puzzles: &[Puzzle]) -> String {
    let cards: Vec<_> = puzzles.iter().map(Card::new).collect();
    // The name's extension turns escaping on.
    Environment::new()
        .render_named_str("sheet.html", include_str!("sheet.html"), context! { cards })
        .expect("the tests render the template")
}

#[derive(Serialize)]
struct Card<'a> {
    id: &'a str,
    plies: u32,
    grade: u8,
    /// From the top left, rank by rank.
    cells: Vec<Option<Cell>>,
    gote: String,
    sente: String,
    solution: String,
    source: Option<&'a str>,
}

#[derive(Serialize)]
struct Cell {
    name: &'static str,
    gote: bool,
}

impl<'a> Card<'a> {
    fn new(puzzle: &'a Puzzle) -> Self {
        let position = &puzzle.position;
        let squares = (1..=9).flat_map(|rank| {
            (1..=9)
                .rev()
                .filter_map(move |file| Square::new(file, rank))
        });
        let cell = |square| {
            let piece = position.piece_at(square)?;
            Some(Cell {
                name: single_character(piece.kind),
                gote: piece.color == Color::Gote,
            })
        };
        Self {
            id: &puzzle.id,
            plies: puzzle.plies(),
            grade: puzzle.grade,
            cells: squares.map(cell).collect(),
            gote: holdings(position, Color::Gote),
            sente: holdings(position, Color::Sente),
            solution: notation::japanese_line(position, &puzzle.solution, None),
            source: puzzle.source.as_deref(),
        }
    }
}

fn single_character(kind: Kind) -> &'static str {
    match kind {
        Kind::ProLance => "杏",
        Kind::ProKnight => "圭",
        Kind::ProSilver => "全",
        _ => kind.japanese(),
    }
}

/// A player's hand and freeze state, such as `▲ 金 歩2 ／ フリーズ1`.
fn holdings(position: &Position, color: Color) -> String {
    let hand = position.hand(color);
    let mut words = vec![notation::mark(color).to_string()];
    words.extend(
        Kind::IN_HAND
            .into_iter()
            .filter_map(|kind| match hand.count(kind) {
                0 => None,
                1 => Some(kind.japanese().into()),
                count => Some(format!("{}{count}", kind.japanese())),
            }),
    );
    words.extend(hand.is_empty().then(|| "なし".into()));
    if !position.is_ordinary() {
        words.push(format!("／ フリーズ{}", position.freezes()[color]));
    }
    let frozen = position
        .frozen()
        .filter(|_| color == position.side_to_move());
    words.extend(frozen.map(|kind| format!("（{}は凍結中）", kind.japanese())));
    words.join(" ")
}
