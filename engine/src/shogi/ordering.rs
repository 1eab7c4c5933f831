//! How promising each move looks before it is searched. Scores fit sixteen bits.

use super::history::{Context, History, Placement};
use super::scored::{Scored, ScoredList};
use crate::eval::material;
use crate::movegen::Sink;
use crate::position::Coverage;
use crate::prior::{Prior, Scene};
use crate::tuning::Constants;
use crate::{Bitboard, Color, Kind, KindSet, Move, Piece, Position, Square, attacks};

const CAPTURE_WEIGHT: i32 = 6;

/// What scoring needs to know about a node.
pub(super) struct Ordering<'a> {
    pub(super) position: &'a Position,
    pub(super) coverage: &'a Coverage,
    pub(super) history: &'a History,
    pub(super) context: Context,
    pub(super) prior: &'a Prior,
    /// Where the last move went.
    pub(super) last: Option<Square>,
    pub(super) constants: &'a Constants,
}

impl Ordering<'_> {
    #[inline(always)]
    pub(super) fn list_captures(&self, list: &mut ScoredList) {
        let (position, victims) = (self.position, self.victims());
        if victims.any() {
            position.emit_captures(victims, &mut self.lister(Captures(self), list));
        }
    }

    /// The promotions of pawns that take nothing, scored below every capture.
    #[inline(always)]
    pub(super) fn list_pawn_promotions(&self, list: &mut ScoredList) {
        let (position, us) = (self.position, self.position.side_to_move());
        let ahead = position.pieces(us, Kind::Pawn).forward(us);
        for to in (ahead & Bitboard::promotion_zone(us)).without(position.occupied()) {
            let mv = Move::promotion(to.behind(us), to);
            if position.check_move(mv).is_ok() {
                list.push(mv, Scored::DEFERRED + 1);
            }
        }
    }

    /// The quiet moves, less the sacrifices.
    #[inline(always)]
    pub(super) fn list_quiets(&self, list: &mut ScoredList) {
        let mut lister = self.lister(self.likely::<false>(), list);
        lister.piece_drops = !self.hanging();
        self.position.emit_quiets(&mut lister);
    }

    #[inline(always)]
    pub(super) fn list_sacrifices(&self, list: &mut ScoredList) {
        let position = self.position;
        if !(position.droppable_kinds() - KindSet::PAWN).is_empty() && !position.in_check() {
            let mut lister = self.lister(self.likely::<false>(), list);
            (lister.piece_drops, lister.pawn_drops) = (self.hanging(), Bitboard::EMPTY);
            position.emit_drops(&mut lister);
        }
    }

    /// Where a piece other than a pawn is dropped only to be lost, with no chance of a check.
    #[inline(always)]
    fn hanging(&self) -> Bitboard {
        let (position, Coverage { ours, theirs }) = (self.position, self.coverage);
        let them = !position.side_to_move();
        let checking = match position.king(them) {
            _ if position.in_check() => Bitboard::ALL,
            Some(king) => {
                attacks::rook(king, position.occupied())
                    | attacks::bishop(king, position.occupied())
                    | attacks::steps(Piece::new(them, Kind::Knight), king)
            }
            None => Bitboard::EMPTY,
        };
        theirs.once.without(ours.once | checking)
    }

    #[inline(always)]
    pub(super) fn list_quiet_checks(&self, list: &mut ScoredList) {
        let lister = &mut self.lister(self.likely::<false>(), list);
        self.position.emit_checks(!self.position.occupied(), lister);
    }

    /// Lists every move, or only the `forcing` ones, scored as moves that carry a freeze.
    #[inline(always)]
    pub(super) fn list_freezes(&self, forcing: bool, list: &mut ScoredList) {
        let (position, lister) = (self.position, &mut self.lister(self.likely::<true>(), list));
        if forcing {
            position.emit_captures(self.victims(), lister);
            position.emit_checks(!position.occupied(), lister);
        } else {
            position.emit_all(lister);
        }
    }

    /// The moves that every other list leaves out for declining a promotion.
    #[inline(never)]
    pub(super) fn list_declined(&self, list: &mut ScoredList) {
        self.position.emit_all(&mut Declined(self.position, list));
    }

    #[inline(always)]
    fn victims(&self) -> Bitboard {
        self.position.by_color(!self.position.side_to_move()) & self.coverage.ours.once
    }

    #[inline(always)]
    fn lister<'a, S>(&'a self, scorer: S, list: &'a mut ScoredList) -> Lister<'a, S> {
        Lister {
            position: self.position,
            scorer,
            list,
            pawn_drops: Bitboard::ALL,
            piece_drops: Bitboard::ALL,
        }
    }

    #[inline(always)]
    fn likely<const FREEZING: bool>(&self) -> Likely<'_, FREEZING> {
        Likely {
            scene: Scene::with_coverage(self.position, self.coverage, self.last, FREEZING),
            node: self,
        }
    }
}

/// The moves of one piece, or the drops of one kind, that all promote or all do not.
#[derive(Clone, Copy)]
struct Batch {
    /// The move with its destination left as the first square.
    base: Move,
    kind: Kind,
    squares: Bitboard,
}

trait Scorer {
    fn list(&self, batch: Batch, list: &mut ScoredList);
}

struct Captures<'a>(&'a Ordering<'a>);

impl Scorer for Captures<'_> {
    #[inline(always)]
    fn list(
        &self,
        Batch {
            base,
            kind,
            squares,
        }: Batch,
        list: &mut ScoredList,
    ) {
        let Ordering {
            position, history, ..
        } = self.0;
        let placed = kind.after(base);
        let start = CAPTURE_WEIGHT * (material::on_board(placed) - material::on_board(kind))
            - material::on_board(kind);
        list.push_each(
            base,
            squares,
            #[inline(always)]
            |to| {
                let captured = position.piece_at(to).map_or(Kind::King, |piece| piece.kind);
                start
                    + CAPTURE_WEIGHT * material::capture(captured)
                    + history.capture(Placement::new(placed, to), captured) / 2
            },
        );
    }
}

/// Scores moves by the prior and by their history.
struct Likely<'a, const FREEZING: bool> {
    scene: Scene<'a>,
    node: &'a Ordering<'a>,
}

impl<const FREEZING: bool> Scorer for Likely<'_, FREEZING> {
    #[inline(always)]
    fn list(
        &self,
        Batch {
            base,
            kind,
            squares,
        }: Batch,
        list: &mut ScoredList,
    ) {
        let placed = kind.after(base);
        let Ordering {
            coverage,
            history,
            context,
            prior,
            constants,
            ..
        } = *self.node;
        let table = prior.table(self.scene.table(base, kind));
        let mut start = constants.prior_offset;
        self.scene.origin(
            base,
            kind,
            #[inline(always)]
            |place| start += i32::from(table[place]),
        );
        let quiets = history.quiets(base, context, coverage, constants);
        list.push_each(
            base,
            squares,
            #[inline(always)]
            |to| {
                let mut sum = start;
                self.scene.destination(
                    placed,
                    to,
                    #[inline(always)]
                    |place| sum += i32::from(table[place]),
                );
                debug_assert_eq!(self.scene.contest(to), coverage.contest(to));
                let placement = Placement::new(placed, to);
                let bare = quiets(placement, to, self.scene.contest(to));
                let learnt = match FREEZING {
                    true => {
                        history.freeze(placement) * constants.freeze_history_weight
                            + bare * constants.bare_history_weight
                    }
                    false => bare << 4,
                };
                (sum * constants.prior_weight + learnt) >> 4
            },
        );
    }
}

/// Those of a piece's `plain` moves that decline a promotion which only adds to its moves. In
/// check there are none: every evasion is listed.
#[inline(always)]
fn declined(position: &Position, kind: Kind, plain: Bitboard, promoting: Bitboard) -> Bitboard {
    if position.in_check() {
        return Bitboard::EMPTY;
    }
    plain & promoting & Bitboard::promotion_only_adds(position.side_to_move(), kind)
}

/// Lists the [`declined`] moves, unscored.
struct Declined<'a>(&'a Position, &'a mut ScoredList);

impl Sink for Declined<'_> {
    fn steps(&mut self, kind: Kind, from: Square, plain: Bitboard, promoting: Bitboard) {
        for to in declined(self.0, kind, plain, promoting) {
            self.1.push(Move::new(from, to), 0);
        }
    }

    fn pawns(&mut self, color: Color, plain: Bitboard, promoting: Bitboard) {
        for to in declined(self.0, Kind::Pawn, plain, promoting) {
            self.1.push(Move::new(to.behind(color), to), 0);
        }
    }

    fn drops(&mut self, _: KindSet, _: Bitboard) {}
}

/// Takes moves from the generator and lists them with their scores, less the [`declined`] ones.
struct Lister<'a, S> {
    position: &'a Position,
    scorer: S,
    list: &'a mut ScoredList,
    /// Where drops of pawns are listed, and of other pieces.
    pawn_drops: Bitboard,
    piece_drops: Bitboard,
}

const FIRST_SQUARE: Square = Square::from_bits(0);

impl<S: Scorer> Sink for Lister<'_, S> {
    #[inline(always)]
    fn steps(&mut self, kind: Kind, from: Square, mut plain: Bitboard, promoting: Bitboard) {
        if promoting.any() {
            self.scorer.list(
                Batch {
                    base: Move::promotion(from, FIRST_SQUARE),
                    kind,
                    squares: promoting,
                },
                self.list,
            );
            plain = plain.without(declined(self.position, kind, plain, promoting));
        }
        if plain.any() {
            self.scorer.list(
                Batch {
                    base: Move::new(from, FIRST_SQUARE),
                    kind,
                    squares: plain,
                },
                self.list,
            );
        }
    }

    #[inline(always)]
    fn pawns(&mut self, color: Color, plain: Bitboard, promoting: Bitboard) {
        for to in plain | promoting {
            self.steps(
                Kind::Pawn,
                to.behind(color),
                plain & Bitboard::of(to),
                promoting & Bitboard::of(to),
            );
        }
    }

    #[inline(always)]
    fn drops(&mut self, kinds: KindSet, squares: Bitboard) {
        let wanted = if kinds == KindSet::PAWN {
            self.pawn_drops
        } else {
            self.piece_drops
        };
        let squares = squares & wanted;
        for kind in kinds.kinds().take_while(|_| squares.any()) {
            self.scorer.list(
                Batch {
                    base: Move::drop(kind, FIRST_SQUARE),
                    kind,
                    squares,
                },
                self.list,
            );
        }
    }
}
