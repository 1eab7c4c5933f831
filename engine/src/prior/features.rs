//! What the prior sees of a move: a few places in one table of weights.

use std::ops::Range;

use crate::position::Coverage;
use crate::{Bitboard, Color, Kind, Move, Piece, Position, Square, attacks};

/// Offsets are told apart up to this many files, left and right alike, and ranks.
const FAR_FILES: u8 = 4;
const FAR_RANKS: i8 = 5;
const OFFSETS: usize = 64;
/// The enemy king, the mover's own, and the destination of the last move.
const ANCHORS: usize = 3;
/// The bits of a square's state: who attacks it, and with what.
const STATE_BITS: usize = 6;
const STATES: usize = 1 << STATE_BITS;
const ATTACKED: u8 = 1;
const TARGET_BITS: usize = 6;

// A table has these for a move's destination,
const TO_SQUARE: usize = 0;
const TO_OFFSET: usize = TO_SQUARE + Square::SLOTS;
const TO_STATE: usize = TO_OFFSET + ANCHORS * OFFSETS;
const TARGETS: usize = TO_STATE + 2 * STATES;
const CAPTURED: usize = TARGETS + (1 << TARGET_BITS);
// and these for its origin.
const FROM_SQUARE: usize = CAPTURED + 16;
const FROM_OFFSET: usize = FROM_SQUARE + Square::SLOTS;
const FROM_STATE: usize = FROM_OFFSET + ANCHORS * OFFSETS;
/// How many weights a table has.
pub const TABLE_LENGTH: usize = FROM_STATE + STATES;
/// The places in a table of which every move has exactly one.
pub const DESTINATIONS: Range<usize> = TO_SQUARE..TO_OFFSET;

const PROMOTIONS: usize = Kind::CLASSES;
const DROPS: usize = PROMOTIONS + 6;
const MOVERS: usize = DROPS + Kind::IN_HAND.len();
/// How many tables there are: each mover's for quiet moves, quiet evasions, and freezes.
pub const TABLES: usize = 3 * MOVERS;

type BySquare = [u8; Square::SLOTS];

/// For each player and anchor, where each square lies from it. The last anchor stands for none.
static OFFSET: [[BySquare; Square::COUNT + 1]; 2] = {
    let mut table = [[[OFFSETS as u8 - 1; Square::SLOTS]; Square::COUNT + 1]; 2];
    let mut pair = 0;
    while pair < Square::COUNT * Square::COUNT {
        let anchor = Square::from_bits((pair / Square::COUNT) as u8);
        let square = Square::from_bits((pair % Square::COUNT) as u8);
        let mut files = anchor.file().abs_diff(square.file());
        let mut ranks = square.rank() as i8 - anchor.rank() as i8;
        if files > FAR_FILES {
            files = FAR_FILES;
        }
        if ranks.abs() > FAR_RANKS {
            ranks = ranks.signum() * FAR_RANKS;
        }
        let level = files as i8 * (2 * FAR_RANKS + 1) + FAR_RANKS;
        table[0][anchor.index()][square.index()] = (level + ranks) as u8;
        table[1][anchor.index()][square.index()] = (level - ranks) as u8;
        pair += 1;
    }
    table
};

static ORIENTED: [BySquare; 2] = {
    let mut table = [[0; Square::SLOTS]; 2];
    let mut index = 0;
    while index < Square::COUNT {
        (table[0][index], table[1][index]) = (index as u8, (Square::COUNT - 1 - index) as u8);
        index += 1;
    }
    table
};

/// Each bit of a byte, in a byte of its own.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1;
    while byte < table.len() {
        table[byte] = table[byte >> 1] << 8 | byte as u64 & 1;
        byte += 1;
    }
    table
};

/// What all the moves of one position are judged against.
pub struct Scene<'a> {
    position: &'a Position,
    us: Color,
    freezing: bool,
    first_table: usize,
    oriented: &'static BySquare,
    offsets: [&'static BySquare; ANCHORS],
    states: BySquare,
    king: Bitboard,
    /// The enemy's major pieces, generals and unguarded pieces, and our own that are attacked.
    targets: [Bitboard; 4],
}

impl<'a> Scene<'a> {
    /// The scene for moves that are all `freezing`, or all bare. `last` is where the last move went.
    #[inline(always)]
    pub fn new(position: &'a Position, last: Option<Square>, freezing: bool) -> Self {
        Self::with_coverage(position, &position.coverage(), last, freezing)
    }

    #[inline(always)]
    pub(crate) fn with_coverage(
        position: &'a Position,
        coverage: &Coverage,
        last: Option<Square>,
        freezing: bool,
    ) -> Self {
        let (us, them) = (position.side_to_move(), !position.side_to_move());
        let Coverage { ours, theirs } = coverage;
        let (enemies, pawns) = (position.by_color(them), position.by_kind(Kind::Pawn));
        let planes: [Bitboard; STATE_BITS] = [
            theirs.once,
            theirs.twice,
            theirs.by_minor,
            (enemies & pawns).forward(them),
            ours.once,
            ours.twice,
        ];
        let mut states = [0; Square::SLOTS];
        let words = states.as_chunks_mut::<8>().0;
        for (index, word) in words[..Square::COUNT.div_ceil(8)].iter_mut().enumerate() {
            let mut bits = 0;
            for (bit, plane) in planes.iter().enumerate() {
                bits |= SPREAD[usize::from(plane.0.to_le_bytes()[index])] << bit;
            }
            *word = bits.to_le_bytes();
        }
        let offsets = |anchor: Option<Square>| {
            &OFFSET[us.index()][anchor.map_or(Square::COUNT, Square::index)]
        };
        let kings = position.by_kind(Kind::King);
        let manner = if freezing {
            2
        } else {
            usize::from(position.in_check())
        };
        Self {
            position,
            us,
            freezing,
            first_table: manner * MOVERS,
            oriented: &ORIENTED[us.index()],
            offsets: [
                offsets(position.king(them)),
                offsets(position.king(us)),
                offsets(last),
            ],
            states,
            king: enemies & kings,
            targets: [
                enemies & (position.rook_movers() | position.bishop_movers()),
                enemies & (position.gold_movers() | position.by_kind(Kind::Silver)),
                enemies.without(theirs.once | pawns | kings),
                position.by_color(us) & theirs.once.without(ours.once | kings),
            ],
        }
    }

    /// Visits the index of each weight of `mv`, counted over all the tables.
    pub fn weights(&self, mv: Move, kind: Kind, mut visit: impl FnMut(usize)) {
        let table = self.table(mv, kind) * TABLE_LENGTH;
        self.origin(mv, kind, |place| visit(table + place));
        self.destination(kind.after(mv), mv.to(), |place| visit(table + place));
    }

    /// The table for `mv`, in which a piece of `kind` moves or is dropped.
    #[inline(always)]
    pub(crate) fn table(&self, mv: Move, kind: Kind) -> usize {
        let first = match mv.from() {
            None => DROPS,
            Some(_) if mv.promotes() => PROMOTIONS,
            Some(_) => 0,
        };
        self.first_table + first + usize::from(kind.class())
    }

    /// [`Coverage::contest`], from what is at hand.
    #[inline(always)]
    pub(crate) fn contest(&self, square: Square) -> usize {
        let state = usize::from(self.states[square.index()]);
        state & 1 | state >> 3 & 6
    }

    /// The places that do not depend on the destination.
    #[inline(always)]
    pub(crate) fn origin(&self, mv: Move, kind: Kind, mut visit: impl FnMut(usize)) {
        let Some(from) = mv.from() else {
            return visit(
                FROM_SQUARE + usize::from(self.position.hand(self.us).count(kind).min(4)),
            );
        };
        visit(FROM_SQUARE + usize::from(self.oriented[from.index()]));
        for (anchor, offsets) in self.offsets.iter().enumerate() {
            visit(FROM_OFFSET + anchor * OFFSETS + usize::from(offsets[from.index()]));
        }
        visit(FROM_STATE + usize::from(self.states[from.index()]) % STATES);
    }

    /// The places for a piece that arrives on `to` as `placed`.
    #[inline(always)]
    pub(crate) fn destination(&self, placed: Kind, to: Square, mut visit: impl FnMut(usize)) {
        let state = self.states[to.index()];
        let reach = attacks::of(Piece::new(self.us, placed), to, self.position.occupied());
        let hits = |squares: Bitboard| usize::from((reach & squares).any());
        visit(TO_SQUARE + usize::from(self.oriented[to.index()]));
        for (anchor, offsets) in self.offsets.iter().enumerate() {
            visit(TO_OFFSET + anchor * OFFSETS + usize::from(offsets[to.index()]));
        }
        visit(TO_STATE + usize::from(state) + STATES * hits(self.king));
        let [majors, generals, loose, ours] = self.targets;
        let forks = (reach & (majors | generals | loose | self.king)).has_several();
        visit(
            TARGETS
                + usize::from(state & ATTACKED)
                + 2 * hits(majors)
                + 4 * hits(generals)
                + 8 * hits(loose)
                + 16 * hits(ours)
                + 32 * usize::from(forks),
        );
        if self.freezing {
            visit(
                CAPTURED
                    + self
                        .position
                        .piece_at(to)
                        .map_or(Kind::COUNT, |piece| piece.kind.index()),
            );
        }
    }
}
