//! First guesses at the numbers of a child that has never been searched (df-pn+).

use tsurara_engine::{Bitboard, Color, Piece, Position, Square, attacks};

use super::node::{Child, Manner, Numbers, Role};

/// The number of an average leaf.
const UNIT: u32 = 4;

/// The surroundings of the defending king, worked out once for all the moves of a node.
pub(super) struct Surroundings {
    attacker: Color,
    king: Square,
    /// The king hides nothing from a slider.
    occupied: Bitboard,
    /// The neighbours that no defender stands on and no attacker guards.
    free: Bitboard,
    /// The neighbours that one attacker alone guards, with its square.
    held: [(Bitboard, Bitboard); 8],
    held_count: usize,
}

impl Surroundings {
    #[inline(always)]
    pub(super) fn new(position: &Position, attacker: Color, king: Square) -> Self {
        let occupied = position.occupied().without(Bitboard::of(king));
        let mut this = Self {
            attacker,
            king,
            occupied,
            free: Bitboard::EMPTY,
            held: [(Bitboard::EMPTY, Bitboard::EMPTY); 8],
            held_count: 0,
        };
        if position.side_to_move() == attacker {
            for square in attacks::neighbours(king).without(position.by_color(!attacker)) {
                let guards = position.attackers(attacker, square, occupied);
                if guards.is_empty() {
                    this.free |= Bitboard::of(square);
                } else if !guards.has_several() {
                    this.held[this.held_count] = (Bitboard::of(square), guards);
                    this.held_count += 1;
                }
            }
        }
        this
    }

    #[inline(always)]
    pub(super) fn estimate(&self, position: &Position, child: &Child, role: Role) -> Numbers {
        match role {
            Role::Attacker => self.check(position, child),
            Role::Defender => self.evasion(child),
        }
    }

    /// A check is about as hard to prove as it has answers.
    #[inline(always)]
    fn check(&self, position: &Position, child: &Child) -> Numbers {
        let to = child.mv.to();
        let from = child.mv.from().map_or(Bitboard::EMPTY, Bitboard::of);
        let occupied = self.occupied.without(from);
        let promoted = child.moved.promoted().filter(|_| child.mv.promotes());
        let placed = Piece::new(self.attacker, promoted.unwrap_or(child.moved));
        let mut free = self.free;
        for &(square, guard) in &self.held[..self.held_count] {
            if guard == from {
                free |= square;
            }
        }
        let mut escapes = free.without(attacks::of(placed, to, occupied)).count();
        let near = attacks::neighbours(self.king).has(to);
        if near && child.captured.is_some() {
            escapes += u32::from(
                position
                    .attackers(self.attacker, to, occupied)
                    .without(from)
                    .is_empty(),
            );
        }
        let takers = position
            .attackers(!self.attacker, to, occupied)
            .without(Bitboard::of(self.king));
        let distant = attacks::between(self.king, to).any();
        let answers = escapes + takers.count() + u32::from(distant);
        let answers = match child.manner {
            Manner::Freezing => answers.saturating_sub(escapes.max(1)),
            Manner::Bare | Manner::Dismissing => answers,
        };
        Numbers {
            proof: (answers * UNIT).max(1),
            disproof: UNIT,
        }
    }

    #[inline(always)]
    fn evasion(&self, child: &Child) -> Numbers {
        let disproof = if child.captured.is_some() {
            UNIT / 2
        } else {
            UNIT
        };
        Numbers {
            proof: UNIT,
            disproof,
        }
    }
}
