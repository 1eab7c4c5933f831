//! The inputs for what a player has to fear in the next few moves. Like the [tactics], they are
//! found afresh for each evaluation, but they enter that player's view alone: that halves their
//! cost and keeps nearly all their worth.
//!
//! They are estimates from the attacked squares, and take no notice of pins or of a frozen kind.
//! Many tell one guard from two, and whether the opponent has a freeze, which can ban a lone guard.
//!
//! [tactics]: super::tactics

use super::features::{CLASSES, PIECES, THREATS, View, class};
use super::items::Rows;
use super::tactics::ATTACKERS;
use crate::position::Reach;
use crate::{Bitboard, Color, Kind, Piece, Position, Square, attacks};

/// Rook, dragon, bishop and horse.
const MAJORS: usize = 4;
/// No guard, one, or more.
const GUARDS: usize = 3;
/// The squares within two steps of a king.
const ZONE: usize = 25;
/// The kinds whose drops give check: all but the pawn.
const DROPS: usize = 6;

// How many values each count has. The last also stands for all larger ones.
const MOVES: usize = 17;
const AIMED: usize = 4;
const ZONE_ATTACKS: usize = 13;
const WEAK_SQUARES: usize = 8;

/// What stands between a king and a slider: one enemy piece, one of five sorts of its own, two
/// pieces of which up to two are the enemy's, or more.
const SHIELDS: usize = 10;

// Where each family of rows begins.
const MOBILITY: usize = 0;
const AIM: usize = MOBILITY + MAJORS * 2 * MOVES;
const DROP_CHECKS: usize = AIM + MAJORS * AIMED * AIMED * 2;
const MOVE_CHECKS: usize = DROP_CHECKS + (1 << (DROPS + 2));
const PRESSURE: usize = MOVE_CHECKS + (1 << 7);
const ROOM: usize = PRESSURE + ZONE_ATTACKS * ZONE_ATTACKS;
const ZONE_SQUARES: usize = ROOM + WEAK_SQUARES * WEAK_SQUARES;
const SHIELD: usize = ZONE_SQUARES + ZONE * 3 * GUARDS * 2;
const CAMP: usize = SHIELD + 3 * SHIELDS;
const PAWN_TARGETS: usize = CAMP + WEAK_SQUARES * WEAK_SQUARES;
const ATTACKED: usize = PAWN_TARGETS + CLASSES * 4;
pub(super) const ROWS: usize = ATTACKED + CLASSES * ATTACKERS * GUARDS * 4;
/// One for each piece, a second for a slider, one for each target of a pawn and each square of
/// the zone, and five that are always there.
pub(super) const MOST_ROWS: usize = PIECES + 8 + (PIECES - 18) + ZONE + 5;

/// How many `squares` there are, as one of so many `values`.
#[inline(always)]
fn count(squares: Bitboard, values: usize) -> usize {
    (squares.count() as usize).min(values - 1)
}

#[inline(always)]
fn bits<const N: usize>(flags: [bool; N]) -> usize {
    (flags.into_iter()).fold(0, |bits, flag| 2 * bits + usize::from(flag))
}

/// One player's side of a position.
pub(super) struct Defence<'a> {
    pub(super) position: &'a Position,
    pub(super) color: Color,
    pub(super) view: View,
    pub(super) guards: &'a Reach,
    pub(super) enemy: &'a Reach,
}

impl Defence<'_> {
    /// Appends all the rows but those of the attacked pieces.
    #[inline(always)]
    pub(super) fn push_rows<const N: usize>(&self, own: &mut Rows<N>, theirs: &mut Rows<N>) {
        let push = &mut |row| own.push(THREATS + row);
        let by_majors = self.majors(push, &mut |row| theirs.push(THREATS + row));
        self.camp(push);
        self.pawn_targets(push);
        if let Some(king) = self.position.king(self.color) {
            self.checks(king, by_majors, push);
            self.zone(king, push);
            self.shields(king, push);
        }
    }

    #[inline(always)]
    fn own(&self) -> Bitboard {
        self.position.by_color(self.color)
    }

    #[inline(always)]
    fn foes(&self) -> Bitboard {
        self.position.by_color(!self.color)
    }

    #[inline(always)]
    fn faces_freezes(&self) -> bool {
        self.position.freezes()[!self.color] > 0
    }

    #[inline(always)]
    pub(super) fn kind_at(&self, square: Square) -> Kind {
        (self.position.piece_at(square)).map_or(Kind::King, |piece| piece.kind)
    }

    #[inline(always)]
    fn guard_count(&self, square: Square) -> usize {
        usize::from(self.guards.once.has(square)) + usize::from(self.guards.twice.has(square))
    }

    /// Gives each rook and bishop of the enemy's a row for how it bears on the king, and one in
    /// the enemy's view for its safe moves. Returns what the rooks attack, and the bishops.
    #[inline(always)]
    fn majors(
        &self,
        push: &mut impl FnMut(usize),
        push_theirs: &mut impl FnMut(usize),
    ) -> [Bitboard; 2] {
        let Self { guards, enemy, .. } = self;
        let (position, occupied) = (self.position, self.position.occupied());
        let (ring, outer) = match position.king(self.color) {
            Some(king) => (attacks::neighbours(king), attacks::outer_ring(king)),
            None => (Bitboard::EMPTY, Bitboard::EMPTY),
        };
        let barred = self.foes() | guards.by_minor | guards.once.without(enemy.twice);
        let entries = Bitboard::promotion_zone(!self.color).without(guards.once | self.foes());
        let mut attacked = [Bitboard::EMPTY; 2];
        for line in 0..2 {
            for from in self.foes() & [position.rook_movers(), position.bishop_movers()][line] {
                let kind = self.kind_at(from);
                let reach = attacks::steps(Piece::new(!self.color, kind), from)
                    | match line {
                        0 => attacks::rook(from, occupied),
                        _ => attacks::bishop(from, occupied),
                    };
                attacked[line] |= reach;
                let sort = 2 * line + usize::from(kind.is_promoted());
                let aim = count(reach & ring, AIMED) * AIMED + count(reach & outer, AIMED);
                push(AIM + (sort * AIMED * AIMED + aim) * 2 + usize::from((reach & entries).any()));
                let state = 2 * sort + usize::from(guards.once.has(from));
                push_theirs(MOBILITY + state * MOVES + count(reach.without(barred), MOVES));
            }
        }
        attacked
    }

    /// The squares of the player's camp on which the enemy has more attackers.
    #[inline(always)]
    fn camp(&self, push: &mut impl FnMut(usize)) {
        let Self { guards, enemy, .. } = self;
        let camp = Bitboard::promotion_zone(!self.color).without(self.foes());
        let [once, twice] = [
            enemy.once.without(guards.once),
            enemy.twice.without(guards.twice),
        ];
        push(
            CAMP + count(camp & once, WEAK_SQUARES) * WEAK_SQUARES
                + count(camp & twice, WEAK_SQUARES),
        );
    }

    /// Each piece that a pawn can attack next, by who guards that pawn's square.
    #[inline(always)]
    fn pawn_targets(&self, push: &mut impl FnMut(usize)) {
        let (position, them) = (self.position, !self.color);
        let pawns = position.pieces(them, Kind::Pawn);
        let mut squares = pawns.forward(them);
        if position.hand(them).count(Kind::Pawn) > 0 {
            squares |= pawns.open_files();
        }
        let squares = squares.without(position.occupied());
        let guarded = (squares & self.guards.once).forward(them);
        let supported = (squares & self.enemy.once).forward(them);
        for square in (squares.forward(them) & self.own()).without(position.by_kind(Kind::Pawn)) {
            let state = bits([guarded.has(square), supported.has(square)]);
            push(PAWN_TARGETS + class(self.kind_at(square)) * 4 + state);
        }
    }

    /// The row of the attacked piece on `square`, by its attackers and its guards.
    #[inline(always)]
    pub(super) fn attacked_row(&self, square: Square, class: usize, attacker: usize) -> usize {
        let state = bits([self.enemy.twice.has(square), self.faces_freezes()]);
        let piece = class * ATTACKERS + attacker;
        THREATS + ATTACKED + (piece * GUARDS + self.guard_count(square)) * 4 + state
    }

    /// The checks that the enemy can give: by a drop, and by a move.
    #[inline(always)]
    fn checks(&self, king: Square, [rooks, bishops]: [Bitboard; 2], push: &mut impl FnMut(usize)) {
        let Self { guards, enemy, .. } = self;
        let (position, color, occupied) = (self.position, self.color, self.position.occupied());
        let ring = attacks::neighbours(king);
        let steps = |kind| attacks::steps(Piece::new(color, kind), king);
        let lines = [
            attacks::rook(king, occupied),
            attacks::bishop(king, occupied),
        ];

        // Next to the king, one guard is the king itself.
        let (kings_alone, lone_guard) = (
            ring.without(guards.twice),
            guards.once.without(guards.twice | ring),
        );
        let held = position.hand(!color).kinds();
        let drop = |kind, squares: Bitboard| match held.has(kind) {
            true => squares.without(occupied),
            false => Bitboard::EMPTY,
        };
        let drops: [Bitboard; DROPS] = [
            drop(Kind::Lance, attacks::lance(color, king, occupied)),
            drop(Kind::Knight, steps(Kind::Knight)),
            drop(Kind::Silver, steps(Kind::Silver)),
            drop(Kind::Gold, steps(Kind::Gold)),
            drop(Kind::Rook, lines[0]),
            drop(Kind::Bishop, lines[1]),
        ];
        let safe = !guards.once | (kings_alone & enemy.once);
        let (mut kinds, mut any_drop) = (0, Bitboard::EMPTY);
        for squares in drops {
            kinds = 2 * kinds + usize::from((squares & safe).any());
            any_drop |= squares;
        }
        let state = bits([(any_drop & lone_guard).any(), self.faces_freezes()]);
        push(DROP_CHECKS + kinds * 4 + state);

        let by_majors = [rooks & (lines[0] | ring), bishops & (lines[1] | ring)];
        let jumps = position.pieces(!color, Kind::Knight);
        let jumps = jumps.forward(!color).forward(!color);
        let by_knight = (jumps.left() | jumps.right()) & steps(Kind::Knight);
        let by_general = enemy.by_minor & steps(Kind::Gold);
        let any_move = (by_majors[0] | by_majors[1] | by_knight | by_general).without(self.foes());
        let safe = any_move & (!guards.once | (kings_alone & enemy.twice));
        push(
            MOVE_CHECKS
                + bits([
                    (safe & by_majors[0]).any(),
                    (safe & by_majors[1]).any(),
                    (safe & by_knight).any(),
                    (safe & by_general).any(),
                    (any_move & self.own()).any(),
                    (any_move & lone_guard).any(),
                    self.faces_freezes(),
                ]),
        );
    }

    /// The attacks within two steps of the king, and its room to run.
    #[inline(always)]
    fn zone(&self, king: Square, push: &mut impl FnMut(usize)) {
        let Self { guards, enemy, .. } = self;
        let (ring, outer) = (attacks::neighbours(king), attacks::outer_ring(king));
        let zone = ring | outer;
        push(
            PRESSURE
                + count(zone & enemy.once, ZONE_ATTACKS) * ZONE_ATTACKS
                + count(zone & enemy.twice, ZONE_ATTACKS),
        );

        let free = !(self.own() | enemy.once);
        let flights = ring & free;
        let column = flights | flights.forward(Color::Sente) | flights.forward(Color::Gote);
        let further = (column | column.left() | column.right()) & outer & free;
        let weak = (outer & enemy.once).without(guards.once);
        push(ROOM + count(further, WEAK_SQUARES) * WEAK_SQUARES + count(weak, WEAK_SQUARES));

        for square in zone & enemy.once {
            let [across, along] = self.view.offset_from_king(square);
            let place = (5 * across + along + 12) as usize;
            let occupant = bits([self.foes().has(square), self.own().has(square)]);
            let state = (place * 3 + occupant) * GUARDS + self.guard_count(square);
            push(ZONE_SQUARES + 2 * state + usize::from(enemy.twice.has(square)));
        }
    }

    /// Each slider in line with the king, by what stands between them.
    #[inline(always)]
    fn shields(&self, king: Square, push: &mut impl FnMut(usize)) {
        /// The sort of each class of piece, as a lone shield.
        const LONE: [usize; CLASSES] = [1, 2, 2, 3, 4, 4, 5, 5, 5, 4, 4];
        let position = self.position;
        for slider in position.aimed_sliders(!self.color, king) {
            let shield = attacks::between(king, slider) & position.occupied();
            let foes = (shield & self.foes()).count() as usize;
            let state = match (shield.first(), shield.count()) {
                (None, _) => continue,
                (Some(square), 1) => LONE[class(self.kind_at(square))] * (1 - foes),
                (_, 2) => 6 + foes,
                _ => SHIELDS - 1,
            };
            let line = bits([
                position.rook_movers().has(slider),
                position.bishop_movers().has(slider),
            ]);
            push(SHIELD + line * SHIELDS + state);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::{CAMP, DROP_CHECKS, MOVE_CHECKS, PRESSURE, SHIELD, SHIELDS, THREATS};
    use crate::network::features;

    /// Gote's rows within `family`, counted from its start. Sente is to move.
    fn rows(sfen: &str, family: Range<usize>) -> Vec<usize> {
        let [_, gote] = features::rows(&sfen.parse().unwrap());
        let threats =
            (gote.as_slice().iter()).filter_map(|&row| usize::from(row).checked_sub(THREATS));
        let within = threats.filter(|row| family.contains(row));
        within.map(|row| row - family.start).collect()
    }

    #[test]
    fn a_drop_s_check_is_safe_or_needs_a_freeze_or_neither() {
        const GOLD: usize = 1 << 4;
        const KNIGHT: usize = 1 << 6;
        const LONE_GUARD: usize = 2;
        const FREEZES: usize = 1;
        for (sfen, expected) in [
            ("8k/9/9/9/9/9/9/9/K8 b G 1", 0),
            ("8k/9/8P/9/9/9/9/9/K8 b G 1", GOLD),
            ("8k/9/9/9/9/9/9/9/K8 b N 1", KNIGHT),
            ("8k/7p1/9/9/9/9/9/9/K8 b N 1 z1Z1", LONE_GUARD | FREEZES),
            ("8k/6sp1/9/9/9/9/9/9/K8 b N 1 z1Z1", FREEZES),
        ] {
            assert_eq!(rows(sfen, DROP_CHECKS..MOVE_CHECKS), [expected], "{sfen}");
        }
    }

    #[test]
    fn a_slider_s_check_and_its_pin_are_seen() {
        const ROOK: usize = 1 << 6;
        const PINNED_GOLD: usize = 2 * SHIELDS + 5;
        let (open, pinned) = ("8k/9/9/9/R8/9/9/9/K8 b - 1", "8k/8g/9/9/8R/9/9/9/K8 b - 1");
        assert_eq!(rows(open, MOVE_CHECKS..PRESSURE), [ROOK]);
        assert_eq!(rows(open, SHIELD..CAMP), []);
        assert_eq!(rows(pinned, SHIELD..CAMP), [PINNED_GOLD]);
    }
}
