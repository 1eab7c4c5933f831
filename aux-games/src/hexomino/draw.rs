//! Draws puzzles as text grids and as SVG.

use std::fmt;

use serde::{Serialize, Serializer};

use super::puzzle::Puzzle;
use super::shape::Square;

/// The digits run in opposite directions, so that 35 pieces never need one twice.
const FIXED_LABELS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ987654321";
const ADDED_LABELS: &[u8] = b"abcdefghijklmnopqrstuvwxyz012345678";

/// In pixels.
const CELL: i32 = 32;
const MARGIN: i32 = 6;
const INK: &str = "#1d2733";
const FIXED_FILL: &str = "#3f6da6";
const ADDED_FILLS: [&str; 6] = [
    "#f6d9a8", "#c9e4c5", "#f4c2c2", "#d7d0ee", "#fbf0b4", "#c6e5ea",
];

impl fmt::Display for Puzzle {
    /// `.` is a free cell and `#` is outside the box. Fixed pieces have capital letters.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = self.board.extent();
        let mut rows = vec![vec!['#'; width as usize]; height as usize];
        let fixed = self.fixed.iter().zip(FIXED_LABELS);
        let added = self.added.iter().zip(ADDED_LABELS);
        for (&items, &label) in [(&self.board.cells, &b'.')]
            .into_iter()
            .chain(fixed)
            .chain(added)
        {
            for (x, y) in self.board.squares_of(items) {
                rows[y as usize][x as usize] = label.into();
            }
        }
        (rows.iter()).try_for_each(|row| writeln!(formatter, "{}", String::from_iter(row)))
    }
}

/// As the rows of its text grid.
impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.to_string().lines())
    }
}

/// One SVG picture of `puzzles`, each under the one before. Fixed pieces are dark.
pub fn to_svg(puzzles: &[&Puzzle]) -> String {
    let (mut body, mut width, mut height) = (String::new(), 0, 0);
    for puzzle in puzzles {
        let (columns, rows) = puzzle.board.extent();
        let top = height + MARGIN;
        body += &format!(
            "<g transform=\"translate({MARGIN} {top})\">\n{}</g>\n",
            shapes(puzzle)
        );
        width = width.max(columns * CELL + 2 * MARGIN);
        height += rows * CELL + 2 * MARGIN;
    }
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" stroke-linecap=\"square\">\n{body}</svg>\n"
    )
}

fn shapes(puzzle: &Puzzle) -> String {
    let board = &puzzle.board;
    let cells = board.squares_of(board.cells);
    let mut svg = format!(
        "<path fill=\"#fff\" stroke=\"#d5dae1\" d=\"{}\"/>\n",
        area(&cells)
    );
    let fixed = puzzle.fixed.iter().map(|&piece| (piece, FIXED_FILL));
    let added = (puzzle.added.iter().copied()).zip(ADDED_FILLS.into_iter().cycle());
    let mut outlines = outline(&cells);
    for (piece, fill) in fixed.chain(added) {
        let squares = board.squares_of(piece);
        svg += &format!("<path fill=\"{fill}\" d=\"{}\"/>\n", area(&squares));
        outlines += &outline(&squares);
    }
    svg + &format!("<path fill=\"none\" stroke=\"{INK}\" stroke-width=\"2\" d=\"{outlines}\"/>\n")
}

fn area(squares: &[Square]) -> String {
    let square = |&(x, y): &Square| format!("M{} {}h{CELL}v{CELL}h-{CELL}z", x * CELL, y * CELL);
    squares.iter().map(square).collect()
}

fn outline(squares: &[Square]) -> String {
    let mut path = String::new();
    for &(x, y) in squares {
        let sides = [
            ((x - 1, y), (x, y), 'v'),
            ((x + 1, y), (x + 1, y), 'v'),
            ((x, y - 1), (x, y), 'h'),
            ((x, y + 1), (x, y + 1), 'h'),
        ];
        for (_, (x, y), way) in sides.into_iter().filter(|side| !squares.contains(&side.0)) {
            path += &format!("M{} {}{way}{CELL}", x * CELL, y * CELL);
        }
    }
    path
}
