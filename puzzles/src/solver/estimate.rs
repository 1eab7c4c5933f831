//! First guesses at the numbers of a child that has never been searched (df-pn+).
//!
//! An average leaf weighs about 20. The weights were tuned by simultaneous perturbation on the
//! nodes that classic problems take.

use tsurara_engine::{Bitboard, Color, Kind, Piece, Position, Square, attacks};

use super::node::{Child, Manner, Numbers};

/// What adds to the proof number of a check.
mod check {
    pub(super) const ESCAPE: u32 = 15;
    pub(super) const TAKER: u32 = 6;
    pub(super) const BLOCKABLE: u32 = 7;
    pub(super) const HANGING: u32 = 4;
    pub(super) const KING_TAKES: u32 = 10;
    pub(super) const FORGOES_PROMOTION: u32 = 11;
    pub(super) const QUIET: u32 = 2;
    pub(super) const DROP: u32 = 4;
    /// Keeps a freeze for when the bare check falls short.
    pub(super) const FREEZE: u32 = 4;
    /// The disproof number, and what a check that cannot be taken adds to it.
    pub(super) const DISPROOF: u32 = 21;
    pub(super) const SAFE_DISPROOF: u32 = 3;
}

/// The numbers of each sort of evasion.
mod evasion {
    use super::Numbers;

    pub(super) const KING_TAKES: Numbers = Numbers {
        proof: 5,
        disproof: 5,
    };
    pub(super) const OTHER_TAKES: Numbers = Numbers {
        proof: 11,
        disproof: 15,
    };
    pub(super) const KING_RUNS: Numbers = Numbers {
        proof: 7,
        disproof: 12,
    };
    pub(super) const BLOCKS: Numbers = Numbers {
        proof: 1,
        disproof: 3,
    };
    /// Added to the proof number when no attacker stands next to the king.
    pub(super) const OUT_OF_TOUCH: u32 = 4;
    /// Each kind that the attacker's hand is short of this many adds one to the proof number.
    pub(super) const AMPLE_HAND: u32 = 3;
}

/// The surroundings of the defending king, worked out once for all the checks of a node.
pub(super) struct Surroundings {
    attacker: Color,
    king: Square,
    /// The king hides nothing from a slider.
    occupied: Bitboard,
    /// How many neighbours no defender stands on.
    room: u32,
    /// Those that no attacker guards.
    free: Bitboard,
    /// Those that one attacker alone guards.
    held: Bitboard,
    /// The attackers that do so.
    holders: Bitboard,
    /// The last destination looked at, and the pieces other than the king that could take there.
    takers: Option<(Square, u32)>,
}

impl Surroundings {
    #[inline(always)]
    pub(super) fn new(position: &Position, king: Square) -> Self {
        let attacker = position.side_to_move();
        let occupied = position.occupied().without(Bitboard::of(king));
        let room = attacks::neighbours(king).without(position.by_color(!attacker));
        let (mut free, mut held, mut holders) = (Bitboard::EMPTY, Bitboard::EMPTY, Bitboard::EMPTY);
        for square in room {
            let guards = position.attackers(attacker, square, occupied);
            if guards.is_empty() {
                free |= Bitboard::of(square);
            } else if !guards.has_several() {
                held |= Bitboard::of(square);
                holders |= guards;
            }
        }
        Self {
            attacker,
            king,
            occupied,
            room: room.count(),
            free,
            held,
            holders,
            takers: None,
        }
    }

    /// A check is about as hard to prove as it has answers.
    #[inline(always)]
    pub(super) fn check(&mut self, position: &Position, child: &Child) -> Numbers {
        let (mv, to) = (child.mv, child.mv.to());
        let from = mv.from().map_or(Bitboard::EMPTY, Bitboard::of);
        let occupied = self.occupied.without(from);
        let mut free = self.free;
        if let Some(from) = mv.from().filter(|&from| self.holders.has(from)) {
            free |= self.held & attacks::of(Piece::new(self.attacker, child.moved), from, occupied);
        }
        let placed = Piece::new(self.attacker, child.placed());
        let mut escapes = free.without(attacks::of(placed, to, occupied)).count();
        let king_takes = attacks::neighbours(self.king).has(to)
            && match mv.from() {
                None => self.free.has(to),
                Some(_) => position
                    .attackers(self.attacker, to, occupied)
                    .without(from)
                    .is_empty(),
            };
        escapes += u32::from(king_takes && child.captured.is_some());
        let takers = self.takers(position, to);
        let blockable = attacks::between(self.king, to).any();
        let hangs = king_takes || takers > 0;

        let mut by_king = escapes * check::ESCAPE + weight(king_takes, check::KING_TAKES);
        let mut by_others = takers * check::TAKER + weight(blockable, check::BLOCKABLE);
        let freezing = child.manner == Manner::Freezing;
        if freezing && by_king > 0 {
            by_king = 0;
        } else if freezing {
            by_others = by_others.saturating_sub(check::TAKER);
        }
        let proof = match by_king + by_others {
            0 => 1 + u32::from(freezing),
            answers => {
                answers
                    + self.room * 3 / 4
                    + weight(hangs, check::HANGING)
                    + weight(self.forgoes_promotion(child), check::FORGOES_PROMOTION)
                    + weight(child.captured.is_none(), check::QUIET)
                    + weight(from.is_empty(), check::DROP)
                    + weight(freezing, check::FREEZE)
            }
        };
        Numbers {
            proof,
            disproof: check::DISPROOF + weight(!hangs, check::SAFE_DISPROOF),
        }
    }

    #[inline(always)]
    fn takers(&mut self, position: &Position, to: Square) -> u32 {
        match self.takers {
            Some((square, count)) if square == to => count,
            _ => {
                let takers = position.attackers(!self.attacker, to, self.occupied);
                self.takers
                    .insert((to, takers.without(Bitboard::of(self.king)).count()))
                    .1
            }
        }
    }

    /// Whether a piece that loses nothing by promoting stays as it is, which can only serve to
    /// avoid a pawn-drop mate.
    #[inline(always)]
    fn forgoes_promotion(&self, child: &Child) -> bool {
        let zone = Bitboard::promotion_zone(self.attacker);
        matches!(child.moved, Kind::Pawn | Kind::Bishop | Kind::Rook)
            && !child.mv.promotes()
            && child
                .mv
                .from()
                .is_some_and(|from| zone.has(from) || zone.has(child.mv.to()))
    }
}

/// The numbers of an evasion by the owner of `king`.
#[inline(always)]
pub(super) fn evasion(position: &Position, child: &Child, king: Square) -> Numbers {
    let attacker = !position.side_to_move();
    let (base, king) = match (child.moved, child.captured) {
        (Kind::King, Some(_)) => (evasion::KING_TAKES, child.mv.to()),
        (Kind::King, None) => (evasion::KING_RUNS, child.mv.to()),
        (_, Some(_)) => (evasion::OTHER_TAKES, king),
        (_, None) => (evasion::BLOCKS, king),
    };
    let out_of_touch = (attacks::neighbours(king) & position.by_color(attacker)).is_empty();
    let kinds_in_hand = position.hand(attacker).kinds().count();
    Numbers {
        proof: base.proof
            + weight(out_of_touch, evasion::OUT_OF_TOUCH)
            + evasion::AMPLE_HAND.saturating_sub(kinds_in_hand),
        disproof: base.disproof + kinds_in_hand * 3 / 2,
    }
}

#[inline(always)]
fn weight(applies: impl Into<u32>, weight: u32) -> u32 {
    applies.into() * weight
}
