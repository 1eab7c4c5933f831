//! The 21 pieces and the 91 shapes that they take when turned and flipped.

use std::ops::Range;
use std::sync::LazyLock;

use crate::duel::grid::STRIDE;

pub(super) const PIECES: usize = 21;
pub(super) const ORIENTATIONS: usize = 8;
/// Pieces are in order of size, and this one and those after it have five squares.
pub(super) const FIRST_PENTOMINO: usize = 9;
pub(super) const MONOMINO: usize = 0;
/// A square of a shape lies at most four steps right and down from its box's top left corner.
pub(super) const OFFSETS: usize = 15;

/// Pieces `a` to `u` in GPCC's orientation 0, row by row, with `O` for the reference square.
#[rustfmt::skip]
const PICTURES: [&str; PIECES] = [
    "O", "O/#", "#/O/#", "#/O#",
    "#/O/#/#", ".#/.O/##", "#/O#/#", "O#/##", "#O/.##",
    "#/#/O/#/#", ".#/.#/.O/##", ".#/.#/#O/#", ".#/#O/##", "##/.O/##", "#/O#/#/#",
    ".#/.O/###", "#/#/O##", "##/.O#/..#", "#/#O#/..#", "#/#O#/.#", ".#/#O#/.#",
];

/// A square as `(x, y)`, with y growing downwards.
pub(super) type Square = (i8, i8);

/// One orientation of a piece. Its origin is the top left corner of its bounding box.
pub(super) struct Shape {
    pub piece: u8,
    /// The lowest GPCC orientation that gives this shape.
    pub orientation: u8,
    /// Sorted.
    pub squares: Vec<Square>,
    /// The [`offset_index`] of each square, the last repeated to make five.
    pub offsets: [u8; 5],
    /// What to add to the origin, wrapping, for the cells that the shape covers.
    pub covered: Vec<u8>,
    /// The same for the cells along its edges.
    pub edges: Vec<u8>,
    /// The same for the cells that touch it at a corner only.
    pub corners: Vec<u8>,
}

pub(super) struct Catalogue {
    pub shapes: Vec<Shape>,
    /// Each piece's part of `shapes`.
    pub of_piece: [Range<usize>; PIECES],
    /// For each piece and GPCC orientation, the shape and where its reference square lies in it.
    pub coded: [[(usize, Square); ORIENTATIONS]; PIECES],
    /// For the small pieces and for the pentominoes, the shapes with a square at each offset.
    pub users: [[Vec<u8>; OFFSETS]; 2],
}

pub(super) static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::new);

#[inline(always)]
pub(super) const fn size(piece: usize) -> i32 {
    match piece {
        0 => 1,
        1 => 2,
        2..4 => 3,
        4..FIRST_PENTOMINO => 4,
        _ => 5,
    }
}

pub(super) fn letter(piece: usize) -> char {
    char::from(b'a' + piece as u8)
}

/// Numbers the [`OFFSETS`] row by row; the rows have 5, 4, 3, 2 and 1 of them.
#[inline(always)]
pub(super) const fn offset_index(x: usize, y: usize) -> usize {
    y * (11 - y) / 2 + x
}

/// Sorts `squares` and moves them into the top left corner. Returns where that corner was.
pub(super) fn align(squares: &mut [Square]) -> Square {
    let left = squares.iter().map(|square| square.0).min().unwrap_or(0);
    let top = squares.iter().map(|square| square.1).min().unwrap_or(0);
    for square in squares.iter_mut() {
        *square = (square.0 - left, square.1 - top);
    }
    squares.sort_unstable();
    (left, top)
}

/// The squares of a piece around its reference square. An orientation is a quarter turn clockwise
/// for every two, and then a flip from left to right if it is odd.
fn oriented(piece: usize, orientation: usize) -> Vec<Square> {
    let mut squares = Vec::new();
    let mut reference = (0, 0);
    for (y, row) in (0..).zip(PICTURES[piece].split('/')) {
        for (x, mark) in (0..).zip(row.chars()).filter(|&(_, mark)| mark != '.') {
            squares.push((x, y));
            if mark == 'O' {
                reference = (x, y);
            }
        }
    }
    let turn = |(x, y): Square| {
        let centred = (x - reference.0, y - reference.1);
        let (x, y) = (0..orientation / 2).fold(centred, |(x, y): Square, _| (-y, x));
        (if orientation % 2 == 1 { -x } else { x }, y)
    };
    squares.into_iter().map(turn).collect()
}

/// The squares one of `steps` away from `squares`, less those in `without`.
fn around(squares: &[Square], steps: [Square; 4], without: &[Square]) -> Vec<Square> {
    let mut found: Vec<Square> = (squares.iter())
        .flat_map(|&(x, y)| steps.map(|(dx, dy)| (x + dx, y + dy)))
        .filter(|square| !squares.contains(square) && !without.contains(square))
        .collect();
    found.sort_unstable();
    found.dedup();
    found
}

impl Shape {
    fn new(piece: usize, orientation: usize, squares: Vec<Square>) -> Self {
        let edges = around(&squares, [(1, 0), (-1, 0), (0, 1), (0, -1)], &[]);
        let corners = around(&squares, [(1, 1), (-1, 1), (1, -1), (-1, -1)], &edges);
        let steps = |squares: &[Square]| {
            let step = |&(x, y): &Square| (y * STRIDE as i8 + x) as u8;
            squares.iter().map(step).collect()
        };
        Self {
            piece: piece as u8,
            orientation: orientation as u8,
            offsets: std::array::from_fn(|index| {
                let (x, y) = squares[index.min(squares.len() - 1)];
                offset_index(x as usize, y as usize) as u8
            }),
            covered: steps(&squares),
            edges: steps(&edges),
            corners: steps(&corners),
            squares,
        }
    }
}

impl Catalogue {
    fn new() -> Self {
        let mut shapes: Vec<Shape> = Vec::new();
        let mut coded = [[(0, (0, 0)); ORIENTATIONS]; PIECES];
        let of_piece = std::array::from_fn(|piece| {
            let first = shapes.len();
            for (orientation, entry) in coded[piece].iter_mut().enumerate() {
                let mut squares = oriented(piece, orientation);
                let (left, top) = align(&mut squares);
                let known = shapes.iter().position(|shape| shape.squares == squares);
                *entry = (known.unwrap_or(shapes.len()), (-left, -top));
                if known.is_none() {
                    shapes.push(Shape::new(piece, orientation, squares));
                }
            }
            first..shapes.len()
        });
        let mut users: [[Vec<u8>; OFFSETS]; 2] = Default::default();
        for (index, shape) in (0..).zip(&shapes) {
            let group = usize::from(usize::from(shape.piece) >= FIRST_PENTOMINO);
            for &offset in &shape.offsets[..shape.squares.len()] {
                users[group][usize::from(offset)].push(index);
            }
        }
        Self {
            users,
            shapes,
            of_piece,
            coded,
        }
    }
}
