//! The handwritten evaluation: material, placement around both kings, mobility, king danger and
//! unspent freezes.

use super::material;
use crate::position::Reach;
use crate::search::Score;
use crate::{Bitboard, Color, Kind, Piece, Position, Square, attacks, cpu};

const TEMPO: Score = 30;

/// How much each kind is worth, in sixteenths, as a guard of its king and as an attacker.
const GUARDING: [Score; Kind::COUNT] = [4, 2, 3, 13, 3, 0, 16, 0, 12, 12, 12, 13, 16, 4];
const ATTACKING: [Score; Kind::COUNT] = [7, 5, 9, 12, 4, 6, 12, 0, 16, 16, 16, 16, 12, 16];
/// By distance from the king, in half steps: twice the longer axis, plus one off the straight.
const GUARD_BY_DISTANCE: [Score; 18] =
    [0, 0, 100, 90, 62, 52, 26, 20, 6, 4, 0, 0, 0, 0, 0, 0, 0, 0];
const ATTACK_BY_DISTANCE: [Score; 18] = [
    0, 0, 150, 150, 135, 115, 70, 55, 28, 20, 0, 0, -20, -20, -40, -40, -50, -50,
];

/// For each square that a slider attacks.
const MOBILITY: [Score; Kind::COUNT] = [0, 3, 0, 0, 7, 7, 0, 0, 0, 0, 0, 0, 5, 5];
/// By the rank that the owner sees, 1 being the farthest.
const KING_BY_RANK: [Score; 9] = [60, 40, -20, -150, -190, -160, -80, 0, 0];
const KING_BY_FILE: [Score; 9] = [30, 55, 40, 5, -15, 5, 40, 55, 30];
/// A knight that has left home early is a target.
const KNIGHT_BY_RANK: [Score; 9] = [0, 0, -10, -10, -25, -10, 0, 0, 0];
/// A pawn in hand serves many tactics; the fifth adds little.
const FIRST_PAWN_IN_HAND: Score = 30;
const SURPLUS_PAWN: Score = -45;
const USEFUL_PAWNS: u8 = 3;

// King danger, in units that are then multiplied by the attacker's force.
const RING_ATTACKED: Score = 5;
const RING_OUTNUMBERED: Score = 8;
const OUTER_RING_ATTACKED: Score = 2;
const HOLE: Score = 2;
/// A hole is a mate in one for an attacker who has the right piece and freezes the king.
const HOLE_WITH_FREEZE: Score = 6;
const FLIGHT: Score = 2;
const BASE_FORCE: Score = 8;
const FORCE_OF_FREEZE: Score = 4;
/// The force of up to two of each kind in hand.
const FORCE_IN_HAND: [Score; 7] = [1, 2, 2, 3, 3, 5, 4];
const DANGER_DIVISOR: Score = 3;

static DISTANCE: [[u8; Square::SLOTS]; Square::SLOTS] = {
    let mut table = [[0; Square::SLOTS]; Square::SLOTS];
    let mut pair = 0;
    while pair < Square::COUNT * Square::COUNT {
        let a = Square::from_bits((pair / Square::COUNT) as u8);
        let b = Square::from_bits((pair % Square::COUNT) as u8);
        let (files, ranks) = (a.file().abs_diff(b.file()), a.rank().abs_diff(b.rank()));
        let (long, short) = if files > ranks {
            (files, ranks)
        } else {
            (ranks, files)
        };
        table[a.index()][b.index()] = 2 * long + (short > 0) as u8;
        pair += 1;
    }
    table
};

#[inline(always)]
fn by_distance(table: &[Score; 18], king: Option<Square>, square: Square) -> Score {
    king.map_or(0, |king| {
        table[usize::from(DISTANCE[king.index()][square.index()])]
    })
}

#[inline(always)]
fn rank_index(square: Square, color: Color) -> usize {
    usize::from(square.seen_by(color).rank() - 1)
}

/// The score for the side to move.
pub(crate) fn evaluate(position: &Position) -> Score {
    cpu::fast(
        #[inline(always)]
        || {
            let (us, them) = (position.side_to_move(), !position.side_to_move());
            let (our_pieces, ours) = pieces(position, us);
            let (their_pieces, theirs) = pieces(position, them);
            TEMPO + our_pieces - their_pieces + reserves(position, us) - reserves(position, them)
                + king_safety(position, us, ours, theirs)
                - king_safety(position, them, theirs, ours)
        },
    )
}

#[inline(always)]
fn pieces(position: &Position, color: Color) -> (Score, Reach) {
    let (own_king, enemy_king) = (position.king(color), position.king(!color));
    let pawns = position.pieces(color, Kind::Pawn);
    // Without the king, which guards nothing against a piece that is itself guarded.
    let mut coverage = Reach::default();
    coverage.add(pawns.forward(color));
    let mut score = pawns.count() as Score * material::on_board(Kind::Pawn);
    let mut placement = 0;
    let mut place = |kind: Kind, square| {
        placement += GUARDING[kind.index()] * by_distance(&GUARD_BY_DISTANCE, own_king, square)
            + ATTACKING[kind.index()] * by_distance(&ATTACK_BY_DISTANCE, enemy_king, square);
    };
    pawns.for_each(
        #[inline(always)]
        |square| place(Kind::Pawn, square),
    );

    let own = position.by_color(color);
    let sliders = position.sliders();
    for square in own.without(pawns | sliders | position.by_kind(Kind::King)) {
        let kind = position
            .piece_at(square)
            .map_or(Kind::Gold, |piece| piece.kind);
        place(kind, square);
        score += material::on_board(kind);
        coverage.add(attacks::steps(Piece::new(color, kind), square));
    }
    for square in own & sliders {
        let kind = position
            .piece_at(square)
            .map_or(Kind::Lance, |piece| piece.kind);
        let reach = attacks::of(Piece::new(color, kind), square, position.occupied());
        place(kind, square);
        score +=
            material::on_board(kind) + MOBILITY[kind.index()] * reach.without(own).count() as Score;
        coverage.add(reach);
    }
    for square in position.pieces(color, Kind::Knight) {
        score += KNIGHT_BY_RANK[rank_index(square, color)];
    }
    (score + placement / 16, coverage)
}

/// Pieces in hand and unspent freezes.
#[inline(always)]
fn reserves(position: &Position, color: Color) -> Score {
    let hand = position.hand(color);
    let pawns = hand.count(Kind::Pawn);
    let mut score = material::freezes(position.freezes()[color])
        + FIRST_PAWN_IN_HAND * Score::from(pawns > 0)
        + SURPLUS_PAWN * Score::from(pawns.saturating_sub(USEFUL_PAWNS));
    for kind in Kind::IN_HAND {
        score += material::in_hand(kind) * Score::from(hand.count(kind));
    }
    score
}

#[inline(always)]
fn king_safety(position: &Position, color: Color, guards: Reach, enemy: Reach) -> Score {
    let Some(king) = position.king(color) else {
        return 0;
    };
    let ring = attacks::neighbours(king);
    let count = |squares: Bitboard| squares.count() as Score;
    let outnumbered = enemy.once.without(guards.once) | enemy.twice.without(guards.twice);
    let holes = ring.without(position.occupied() | guards.once);
    let can_freeze = position.freezes()[!color] > 0;
    let enemy_hand = position.hand(!color);

    let hole_weight = match (enemy_hand.is_empty(), can_freeze) {
        (true, _) => 0,
        (false, true) => HOLE_WITH_FREEZE,
        (false, false) => HOLE,
    };
    let danger = RING_ATTACKED * count(ring & enemy.once)
        + RING_OUTNUMBERED * count(ring & outnumbered)
        + OUTER_RING_ATTACKED
            * count((attacks::outer_ring(king) & enemy.once).without(guards.twice))
        + hole_weight * count(holes)
        - FLIGHT * count(ring.without(position.by_color(color) | enemy.once)).min(2);
    let mut force = BASE_FORCE + FORCE_OF_FREEZE * Score::from(can_freeze);
    for kind in Kind::IN_HAND {
        force += FORCE_IN_HAND[kind.index()] * Score::from(enemy_hand.count(kind).min(2));
    }
    KING_BY_RANK[rank_index(king, color)] + KING_BY_FILE[usize::from(king.file() - 1)]
        - danger * force / DANGER_DIVISOR
}
