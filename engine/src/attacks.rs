//! The squares that pieces attack. Every table is built at compile time.
//!
//! Sliders use no special instruction. The seven inner files fit one 64-bit word, so a single
//! multiplication gathers the blockers of a rank or a diagonal into a seven-bit index.

use crate::{Bitboard, Color, Kind, KindSet, Piece, Square};

type BySquare<T> = [T; Square::SLOTS];
/// A step in files and ranks, as sente sees it.
type Step = (i8, i8);

/// Opposite directions differ in the lowest bit of their index.
const DIRECTIONS: [Step; 8] = [
    (0, -1),
    (0, 1),
    (-1, 0),
    (1, 0),
    (-1, -1),
    (1, 1),
    (-1, 1),
    (1, -1),
];
/// The direction between squares that share no line. It and its opposite have empty rays.
const UNALIGNED: u8 = 8;

const fn step_table(steps: &[Step]) -> [BySquare<Bitboard>; 2] {
    let mut table = [[Bitboard::EMPTY; Square::SLOTS]; 2];
    let mut index = 0;
    while let Some(from) = Square::from_index(index) {
        let mut step = 0;
        while step < steps.len() {
            let (files, ranks) = steps[step];
            if let Some(to) = from.offset(files, ranks) {
                table[0][index].0 |= 1 << to.index();
            }
            if let Some(to) = from.offset(files, -ranks) {
                table[1][index].0 |= 1 << to.index();
            }
            step += 1;
        }
        index += 1;
    }
    table
}

static STEPS: [[BySquare<Bitboard>; 2]; 6] = [
    step_table(&[]),
    step_table(&[(0, -1)]),
    step_table(&[(-1, -2), (1, -2)]),
    step_table(&[(-1, -1), (0, -1), (1, -1), (-1, 1), (1, 1)]),
    step_table(&[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (0, 1)]),
    step_table(&DIRECTIONS),
];

/// The row of `STEPS` for each kind.
const STEP_ROW: [u8; Kind::COUNT] = [1, 0, 2, 3, 0, 0, 4, 5, 4, 4, 4, 4, 5, 5];

/// The squares that `piece` attacks without sliding.
#[inline(always)]
pub(crate) fn steps(piece: Piece, from: Square) -> Bitboard {
    STEPS[usize::from(STEP_ROW[piece.kind.index()])][piece.color.index()][from.index()]
}

/// The squares next to `square`.
#[inline(always)]
pub fn neighbours(square: Square) -> Bitboard {
    steps(Piece::new(Color::Sente, Kind::King), square)
}

const fn surroundings_table(files: u8, ranks: u8) -> BySquare<Bitboard> {
    let mut table = [Bitboard::EMPTY; Square::SLOTS];
    let mut pair = 0;
    while pair < Square::COUNT * Square::COUNT {
        let a = Square::from_bits((pair / Square::COUNT) as u8);
        let b = Square::from_bits((pair % Square::COUNT) as u8);
        if a.file().abs_diff(b.file()) <= files && a.rank().abs_diff(b.rank()) <= ranks {
            table[a.index()].0 |= 1 << b.index();
        }
        pair += 1;
    }
    table
}

/// The squares two king's steps from `square`.
#[inline(always)]
pub(crate) fn outer_ring(square: Square) -> Bitboard {
    static TABLE: BySquare<Bitboard> = surroundings_table(2, 2);
    TABLE[square.index()].without(neighbours(square) | Bitboard::of(square))
}

/// The squares from which a piece that does not slide can attack a neighbour of `square`.
#[inline(always)]
pub(crate) fn vicinity(square: Square) -> Bitboard {
    static TABLE: BySquare<Bitboard> = surroundings_table(2, 3);
    TABLE[square.index()]
}

/// The squares from which a piece that does not slide can give a direct check in one move.
#[inline(always)]
pub(crate) fn checking_range(king: Square) -> Bitboard {
    static TABLE: BySquare<Bitboard> = surroundings_table(2, 4);
    TABLE[king.index()]
}

struct Geometry {
    rays: [BySquare<Bitboard>; 16],
    direction: BySquare<BySquare<u8>>,
}

static GEOMETRY: Geometry = {
    let mut rays = [[Bitboard::EMPTY; Square::SLOTS]; 16];
    let mut direction = [[UNALIGNED; Square::SLOTS]; Square::SLOTS];
    let mut index = 0;
    while let Some(from) = Square::from_index(index) {
        let mut way = 0;
        while way < DIRECTIONS.len() {
            let mut at = from;
            while let Some(next) = at.offset(DIRECTIONS[way].0, DIRECTIONS[way].1) {
                rays[way][index].0 |= 1 << next.index();
                direction[index][next.index()] = way as u8;
                at = next;
            }
            way += 1;
        }
        index += 1;
    }
    Geometry { rays, direction }
};

#[inline(always)]
fn direction(from: Square, to: Square) -> usize {
    usize::from(GEOMETRY.direction[from.index()][to.index()]) % GEOMETRY.rays.len()
}

/// The squares from `from`, which is left out, through `through` to the edge.
/// Empty if the two share no line.
#[inline(always)]
pub fn ray(from: Square, through: Square) -> Bitboard {
    GEOMETRY.rays[direction(from, through)][from.index()]
}

/// The kinds of `color` that would slide from `from` to `to` on an empty board.
#[inline(always)]
pub(crate) fn sliding_kinds(color: Color, from: Square, to: Square) -> KindSet {
    static KINDS: [[KindSet; 16]; 2] = {
        let mut table = [[KindSet::empty(); 16]; 2];
        let mut way = 0;
        while way < DIRECTIONS.len() {
            let straight = DIRECTIONS[way].0 == 0 || DIRECTIONS[way].1 == 0;
            let kinds = if straight {
                KindSet::ROOK.union(KindSet::DRAGON)
            } else {
                KindSet::BISHOP.union(KindSet::HORSE)
            };
            (table[0][way], table[1][way]) = (kinds, kinds);
            way += 1;
        }
        // The first two directions are forward for sente and for gote.
        table[0][0] = table[0][0].union(KindSet::LANCE);
        table[1][1] = table[1][1].union(KindSet::LANCE);
        table
    };
    KINDS[color.index()][direction(from, to)]
}

/// The squares strictly between two on a line; empty if they share none.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    let way = direction(a, b);
    GEOMETRY.rays[way][a.index()] & GEOMETRY.rays[way ^ 1][b.index()]
}

/// The four lines through a square, without the square itself.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lines {
    file: Bitboard,
    rank: Bitboard,
    diagonals: [Bitboard; 2],
}

static LINES: BySquare<Lines> = {
    const fn line(way: usize, index: usize) -> Bitboard {
        Bitboard(GEOMETRY.rays[way][index].0 | GEOMETRY.rays[way + 1][index].0)
    }
    let none = Bitboard::EMPTY;
    let mut table = [Lines {
        file: none,
        rank: none,
        diagonals: [none; 2],
    }; Square::SLOTS];
    let mut index = 0;
    while index < Square::COUNT {
        table[index] = Lines {
            file: line(0, index),
            rank: line(2, index),
            diagonals: [line(4, index), line(6, index)],
        };
        index += 1;
    }
    table
};

/// Each square's file and rank, counted from 0.
static COORDINATES: BySquare<[u8; 2]> = {
    let mut table = [[0; 2]; Square::SLOTS];
    let mut index = 0;
    while let Some(square) = Square::from_index(index) {
        table[index] = [square.file() - 1, square.rank() - 1];
        index += 1;
    }
    table
};

/// The patterns of blockers on the seven inner places of a line.
const PATTERNS: usize = 128;
/// Nine places, rounded up so that indexing needs no bounds check.
const PLACES: usize = 16;
type Reach = [[Bitboard; PATTERNS]; PLACES];

/// For a slider at each place of a line, copies of `first` for the places that it reaches.
const fn reach_table(first: Bitboard, stride: usize) -> Reach {
    let mut table = [[Bitboard::EMPTY; PATTERNS]; PLACES];
    let mut entry = 0;
    while entry < 9 * PATTERNS {
        let (place, pattern) = (entry / PATTERNS, entry % PATTERNS);
        let blockers = pattern << 1 | 0x101;
        let (mut low, mut high) = (place, place);
        while low > 0 && (low == place || blockers >> low & 1 == 0) {
            low -= 1;
        }
        while high < 8 && (high == place || blockers >> high & 1 == 0) {
            high += 1;
        }
        while low <= high {
            table[place][pattern].0 |= first.0 << (low * stride);
            low += 1;
        }
        entry += 1;
    }
    table
}

static RANKS_REACHED: Reach = reach_table(Bitboard::rank(1), 1);
static FILES_REACHED: Reach = reach_table(Bitboard::file(1), 9);

/// Rank a of the seven inner files.
const INNER_RANK: u64 = 0x0040_2010_0804_0201;

#[inline(always)]
fn inner_files(set: Bitboard) -> u64 {
    (set.0 >> 9) as u64
}

#[inline(always)]
fn coordinates(square: Square) -> (usize, usize) {
    let [file, rank] = COORDINATES[square.index()];
    (usize::from(file) % PLACES, usize::from(rank) % PLACES)
}

#[inline(always)]
fn ranks_reached_on_file(from: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = coordinates(from);
    // Files 1 to 7 lie whole in the low word, files 8 and 9 in the 64 bits that start at file 8.
    let blockers = if file < 7 {
        occupied.0 as u64 >> (file * 9 + 1)
    } else {
        ((occupied.0 >> 64) as u64).wrapping_shr(file as u32 * 9 - 63)
    };
    RANKS_REACHED[rank][blockers as usize % PATTERNS]
}

/// A lance's attacks on an empty board.
#[inline(always)]
pub(crate) fn lance_line(color: Color, from: Square) -> Bitboard {
    GEOMETRY.rays[color.index()][from.index()]
}

/// A rook's attacks on an empty board.
#[inline(always)]
pub(crate) fn rook_lines(from: Square) -> Bitboard {
    LINES[from.index()].file | LINES[from.index()].rank
}

/// A bishop's attacks on an empty board.
#[inline(always)]
pub(crate) fn bishop_lines(from: Square) -> Bitboard {
    let [one, other] = LINES[from.index()].diagonals;
    one | other
}

#[inline(always)]
pub(crate) fn lance(color: Color, from: Square, occupied: Bitboard) -> Bitboard {
    ranks_reached_on_file(from, occupied) & lance_line(color, from)
}

#[inline(always)]
pub(crate) fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    // Moves bit 9n to bit 57 + n.
    const GATHER: u64 = 0x0202_0202_0202_0200;
    let (file, rank) = coordinates(from);
    let lines = &LINES[from.index()];
    let blockers = (inner_files(occupied) >> rank & INNER_RANK).wrapping_mul(GATHER) >> 57;
    (FILES_REACHED[file][blockers as usize] & lines.rank)
        | (ranks_reached_on_file(from, occupied) & lines.file)
}

#[inline(always)]
fn diagonal(line: Bitboard, rank: usize, occupied: Bitboard) -> Bitboard {
    // No two squares of a diagonal share a rank, so the product stacks them on the last inner
    // file without a carry.
    let blockers = inner_files(occupied & line).wrapping_mul(INNER_RANK) >> 55;
    RANKS_REACHED[rank][blockers as usize % PATTERNS] & line
}

#[inline(always)]
pub(crate) fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let (_, rank) = coordinates(from);
    let [one, other] = LINES[from.index()].diagonals;
    diagonal(one, rank, occupied) | diagonal(other, rank, occupied)
}

/// The squares that `piece` attacks from `from`, up to and including the first blockers.
#[inline(always)]
pub fn of(piece: Piece, from: Square, occupied: Bitboard) -> Bitboard {
    match piece.kind {
        Kind::Lance => lance(piece.color, from, occupied),
        Kind::Bishop | Kind::Horse => bishop(from, occupied) | steps(piece, from),
        Kind::Rook | Kind::Dragon => rook(from, occupied) | steps(piece, from),
        _ => steps(piece, from),
    }
}
