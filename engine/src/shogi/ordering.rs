//! How promising each move looks before it is searched. Scores fit sixteen bits.

use super::exchange;
use super::history::{Context, History, Placement, QuietView};
use super::scored::ScoredList;
use crate::eval::material;
use crate::movegen::Sink;
use crate::{Bitboard, Color, Kind, KindSet, Move, Piece, Position, Square, attacks};

const CAPTURE_WEIGHT: i32 = 6;
const CHECK_BONUS: i32 = 3000;
const PROMOTION_WEIGHT: i32 = 10;
/// Per unit of the piece's value, for stepping onto or off a square that a pawn attacks.
const PAWN_THREAT_WEIGHT: i32 = 6;
/// Most drops are aimless, and there are many of them.
const DROP_PENALTY: i32 = 600;
const FREEZE_CHECK_BONUS: i32 = 5000;
const FREEZE_GAIN_WEIGHT: i32 = 4;

/// What scoring needs to know about a node.
pub(super) struct Ordering<'a> {
    pub(super) position: &'a Position,
    pub(super) history: &'a History,
    pub(super) context: Context,
}

impl Ordering<'_> {
    #[inline(always)]
    pub(super) fn list_captures(&self, list: &mut ScoredList) {
        let position = self.position;
        position.emit_captures(&mut Lister {
            position,
            scorer: Captures(self),
            list,
        });
    }

    #[inline(always)]
    pub(super) fn list_quiets(&self, list: &mut ScoredList) {
        let position = self.position;
        let them = !position.side_to_move();
        let scorer = Quiets {
            history: self.history.quiets(self.context),
            checking: self.checking_squares(),
            pawn_attacks: position.pieces(them, Kind::Pawn).forward(them),
        };
        position.emit_quiets(&mut Lister {
            position,
            scorer,
            list,
        });
    }

    /// For each kind, the squares from which it checks.
    #[inline(always)]
    fn checking_squares(&self) -> [Bitboard; Kind::COUNT] {
        let them = !self.position.side_to_move();
        let mut squares = [Bitboard::EMPTY; Kind::COUNT];
        if let Some(king) = self.position.king(them) {
            for kind in Kind::ALL {
                squares[kind.index()] = attacks::steps(Piece::new(them, kind), king);
            }
            let rook = attacks::rook(king, self.position.occupied());
            let bishop = attacks::bishop(king, self.position.occupied());
            squares[Kind::Lance.index()] = rook & attacks::lance_line(them, king);
            for (kind, lines) in [
                (Kind::Rook, rook),
                (Kind::Dragon, rook),
                (Kind::Bishop, bishop),
                (Kind::Horse, bishop),
            ] {
                squares[kind.index()] |= lines;
            }
        }
        squares
    }

    /// A scorer of moves that carry a freeze: it pays with a check, a capture or a threat.
    #[inline(always)]
    pub(super) fn freezes(&self) -> impl Fn(Move) -> Option<i32> {
        let checking = self.checking_squares();
        let history = self.history.quiets(self.context);
        #[inline(always)]
        move |mv| {
            let kind = self.position.moved_kind(mv)?;
            let (placed, to) = (kind.after(mv), mv.to());
            let placement = Placement::new(placed, to);
            let gain = exchange::immediate_gain(self.position, mv)
                + exchange::threat(self.position, mv, kind) / 2;
            Some(
                self.history.freeze(placement)
                    + history.get(mv, placement) / 4
                    + FREEZE_GAIN_WEIGHT * gain
                    + FREEZE_CHECK_BONUS * i32::from(checking[placed.index()].has(to)),
            )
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

struct Quiets<'a> {
    history: QuietView<'a>,
    checking: [Bitboard; Kind::COUNT],
    pawn_attacks: Bitboard,
}

impl Scorer for Quiets<'_> {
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
        let stake =
            PAWN_THREAT_WEIGHT * (material::on_board(kind) - material::on_board(Kind::Pawn));
        let (history, checking) = (
            self.history.of_piece(base.origin(), placed),
            self.checking[placed.index()],
        );
        let (start, special) = match base.from() {
            Some(from) => {
                let gain = material::on_board(placed) - material::on_board(kind);
                (
                    stake * i32::from(self.pawn_attacks.has(from)) + PROMOTION_WEIGHT * gain,
                    squares,
                )
            }
            None => {
                // Drops are many, and most need only their history.
                let special = squares & (checking | self.pawn_attacks);
                list.push_many(
                    base,
                    squares ^ special,
                    #[inline(always)]
                    |to| history(to) - DROP_PENALTY,
                );
                (-DROP_PENALTY, special)
            }
        };
        list.push_each(
            base,
            special,
            #[inline(always)]
            |to| {
                let bit = Bitboard::of(to);
                start + history(to) + CHECK_BONUS * i32::from((checking & bit).any())
                    - stake * i32::from((self.pawn_attacks & bit).any())
            },
        );
    }
}

/// Takes moves from the generator and lists them with their scores. Out of check, it leaves out
/// those that decline a promotion which only adds to a piece's moves.
struct Lister<'a, S> {
    position: &'a Position,
    scorer: S,
    list: &'a mut ScoredList,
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
            plain = match kind {
                _ if self.position.in_check() => plain,
                Kind::Pawn | Kind::Bishop | Kind::Rook => plain.without(promoting),
                Kind::Lance => {
                    plain.without(Bitboard::far_ranks::<2>(self.position.side_to_move()))
                }
                _ => plain,
            };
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
        for kind in kinds.kinds() {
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
