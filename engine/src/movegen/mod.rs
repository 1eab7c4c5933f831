//! Legal move generation. One generator serves the search, perft and the library: it hands sets
//! of destinations to a sink, which lists them, counts them or filters them.

mod checks;
mod list;

pub use list::MoveList;

use crate::{
    Bitboard, Color, IllegalTurn, Kind, KindSet, Move, Piece, Position, Square, Turn, attacks, cpu,
};
use checks::Checks;

/// Which of the legal moves to generate. In check, only evasions are legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// Every move.
    All,
    /// Moves that capture.
    Captures,
    /// Moves that do not capture, drops included.
    Quiets,
    /// Moves that give check.
    Checks,
}

/// Receives moves, a set of destinations at a time. Any set may be empty.
pub(crate) trait Sink {
    /// The moves of the piece on `from`.
    fn steps(&mut self, kind: Kind, from: Square, plain: Bitboard, promoting: Bitboard);
    /// The destinations of all the pawns.
    fn pawns(&mut self, color: Color, plain: Bitboard, promoting: Bitboard);
    /// Each of `kinds` dropped on each of `squares`.
    fn drops(&mut self, kinds: KindSet, squares: Bitboard);
}

/// Counts moves without listing them.
pub(crate) struct Counter(pub(crate) u32);

impl Sink for Counter {
    #[inline(always)]
    fn steps(&mut self, _: Kind, _: Square, plain: Bitboard, promoting: Bitboard) {
        self.0 += plain.count() + promoting.count();
    }

    #[inline(always)]
    fn pawns(&mut self, _: Color, plain: Bitboard, promoting: Bitboard) {
        self.0 += plain.count() + promoting.count();
    }

    #[inline(always)]
    fn drops(&mut self, kinds: KindSet, squares: Bitboard) {
        self.0 += kinds.count() * squares.count();
    }
}

/// Counts each kind's moves.
struct CounterByKind([u32; Kind::COUNT]);

impl Sink for CounterByKind {
    #[inline(always)]
    fn steps(&mut self, kind: Kind, _: Square, plain: Bitboard, promoting: Bitboard) {
        self.0[kind.index()] += plain.count() + promoting.count();
    }

    #[inline(always)]
    fn pawns(&mut self, _: Color, plain: Bitboard, promoting: Bitboard) {
        self.0[Kind::Pawn.index()] += plain.count() + promoting.count();
    }

    #[inline(always)]
    fn drops(&mut self, kinds: KindSet, squares: Bitboard) {
        for kind in kinds.kinds() {
            self.0[kind.index()] += squares.count();
        }
    }
}

/// Collects the kinds that have a move.
impl Sink for KindSet {
    #[inline(always)]
    fn steps(&mut self, kind: Kind, _: Square, plain: Bitboard, promoting: Bitboard) {
        self.drops(Self::of(kind), plain | promoting);
    }

    #[inline(always)]
    fn pawns(&mut self, _: Color, plain: Bitboard, promoting: Bitboard) {
        self.drops(Self::PAWN, plain | promoting);
    }

    #[inline(always)]
    fn drops(&mut self, kinds: KindSet, squares: Bitboard) {
        if squares.any() {
            *self |= kinds;
        }
    }
}

impl Position {
    /// The moves that are legal without a freeze. Where [`Position::can_freeze`], each may also
    /// carry any freeze, and [`Position::mating_pawn_drop`] may add one more.
    pub fn legal_moves(&self) -> MoveList {
        let mut list = MoveList::new();
        self.generate(Selection::All, &mut list);
        list
    }

    /// Replaces the contents of `list` with the selected part of [`Position::legal_moves`].
    pub fn generate(&self, selection: Selection, list: &mut MoveList) {
        list.clear();
        match selection {
            Selection::All => cpu::fast(
                #[inline(always)]
                || self.emit_all(list),
            ),
            Selection::Captures => cpu::fast(
                #[inline(always)]
                || {
                    self.emit_captures(self.by_color(!self.side_to_move()), list);
                },
            ),
            Selection::Quiets => cpu::fast(
                #[inline(always)]
                || {
                    self.emit_quiets(list);
                },
            ),
            Selection::Checks => cpu::fast(
                #[inline(always)]
                || self.emit_checks(!self.by_color(self.side_to_move()), list),
            ),
        }
    }

    /// The pawn drop that mates, which is legal only with a freeze. None if the side to move
    /// cannot freeze.
    #[inline]
    pub fn mating_pawn_drop(&self) -> Option<Move> {
        if !self.can_freeze() {
            return None;
        }
        let mv = Move::drop(Kind::Pawn, self.pawn_check_square().first()?);
        (self.check_move(mv) == Err(IllegalTurn::PawnDropMate)).then_some(mv)
    }

    /// Every legal turn: each move bare, and with each freeze where one is allowed.
    pub fn legal_turns(&self) -> Vec<Turn> {
        let moves = self.legal_moves();
        let mut turns: Vec<Turn> = moves.iter().map(|&mv| mv.into()).collect();
        if self.can_freeze() {
            for mv in moves.into_iter().chain(self.mating_pawn_drop()) {
                turns.extend(Kind::ALL.map(|kind| mv.freezing(kind)));
            }
        }
        turns
    }

    /// The kinds that have a move in [`Position::legal_moves`]. After an open freeze, one kind
    /// or none means that the freeze wins.
    pub fn movable_kinds(&self) -> KindSet {
        cpu::fast(
            #[inline(always)]
            || {
                let mut kinds = KindSet::empty();
                self.emit_all(&mut kinds);
                kinds
            },
        )
    }

    /// How many moves are left if the kind that has the most is frozen.
    pub(crate) fn fewest_moves_when_frozen(&self) -> u32 {
        let mut counter = CounterByKind([0; Kind::COUNT]);
        cpu::fast(
            #[inline(always)]
            || self.emit_all(&mut counter),
        );
        counter.0.iter().sum::<u32>() - counter.0.into_iter().fold(0, u32::max)
    }

    /// A quick test, which may miss, that both a pawn and a gold or its like can move.
    #[inline(always)]
    pub(crate) fn plainly_has_two_kinds(&self) -> bool {
        let us = self.side_to_move();
        let free = self.thawed().without(self.pinned());
        let can_advance =
            |pieces: Bitboard| (pieces & free).forward(us).without(self.by_color(us)).any();
        !self.in_check()
            && can_advance(self.by_kind(Kind::Pawn))
            && can_advance(self.gold_movers() | self.by_kind(Kind::Silver))
    }

    /// Whether the side to move has any legal turn. If not, it has lost.
    pub fn has_legal_turn(&self) -> bool {
        !self.movable_kinds().is_empty() || self.mating_pawn_drop().is_some()
    }

    #[inline(always)]
    pub(crate) fn emit_all(&self, sink: &mut impl Sink) {
        self.emit_board_moves(Bitboard::ALL, !self.by_color(self.side_to_move()), sink);
        self.emit_drops(sink);
    }

    #[inline(always)]
    pub(crate) fn emit_captures(&self, victims: Bitboard, sink: &mut impl Sink) {
        self.emit_board_moves(victims.surroundings() | self.sliders(), victims, sink);
    }

    #[inline(always)]
    pub(crate) fn emit_quiets(&self, sink: &mut impl Sink) {
        self.emit_board_moves(Bitboard::ALL, !self.occupied(), sink);
        self.emit_drops(sink);
    }

    /// The checks among the drops and among the moves to `targets`.
    #[inline(always)]
    pub(crate) fn emit_checks(&self, targets: Bitboard, sink: &mut impl Sink) {
        if let Some(king) = self.king(!self.side_to_move()) {
            let mut checks = Checks::new(self, king, sink);
            self.emit_board_moves(checks.origins(self), targets, &mut checks);
            self.emit_drops(&mut checks);
        }
    }

    /// The pieces of the side to move that are not frozen.
    #[inline(always)]
    pub(crate) fn thawed(&self) -> Bitboard {
        let ours = self.by_color(self.side_to_move());
        self.frozen()
            .map_or(ours, |kind| ours.without(self.by_kind(kind)))
    }

    /// The kinds in the hand of the side to move that are not frozen.
    #[inline(always)]
    pub(crate) fn droppable_kinds(&self) -> KindSet {
        self.hand(self.side_to_move()).kinds() - self.frozen().map_or(KindSet::empty(), KindSet::of)
    }

    #[inline(always)]
    fn emit_board_moves(&self, origins: Bitboard, targets: Bitboard, sink: &mut impl Sink) {
        let us = self.side_to_move();
        let movers = self.thawed() & origins;
        let remedies = targets & self.check_remedies();
        if remedies.any() {
            self.emit_pawns(movers, remedies, sink);
            self.emit_free_pieces(movers.without(self.pinned()), remedies, sink);
        }

        let Some(king) = self.king(us) else { return };
        for from in (movers & self.pinned()).without(self.by_kind(Kind::Pawn)) {
            if let Some(piece) = self.piece_at(from) {
                let reach = attacks::of(piece, from, self.occupied()) & attacks::ray(king, from);
                emit_piece(piece, from, reach & remedies, sink);
            }
        }
        let steps = attacks::neighbours(king) & targets;
        if steps.any() && movers.has(king) {
            let safe = self.safe_steps(
                Piece::new(us, Kind::King),
                king,
                steps,
                self.by_color(!us),
                self.occupied(),
            );
            sink.steps(Kind::King, king, safe, Bitboard::EMPTY);
        }
    }

    #[inline(always)]
    fn emit_pawns(&self, movers: Bitboard, targets: Bitboard, sink: &mut impl Sink) {
        let us = self.side_to_move();
        let mut pawns = movers & self.by_kind(Kind::Pawn);
        if (pawns & self.pinned()).any()
            && let Some(king) = self.king(us)
        {
            pawns = pawns.without(self.pinned().without(Bitboard::file(king.file())));
        }
        let reach = pawns.forward(us) & targets;
        sink.pawns(
            us,
            reach.without(Bitboard::far_ranks::<1>(us)),
            reach & Bitboard::promotion_zone(us),
        );
    }

    /// The moves of `movers`, none of them pinned, other than pawns and the king.
    #[inline(always)]
    fn emit_free_pieces(&self, movers: Bitboard, targets: Bitboard, sink: &mut impl Sink) {
        // One call a kind lets the compiler specialise each loop.
        self.emit_kind(Kind::Lance, movers, targets, sink);
        self.emit_kind(Kind::Knight, movers, targets, sink);
        self.emit_kind(Kind::Silver, movers, targets, sink);
        self.emit_kind(Kind::Bishop, movers, targets, sink);
        self.emit_kind(Kind::Rook, movers, targets, sink);
        self.emit_kind(Kind::Horse, movers, targets, sink);
        self.emit_kind(Kind::Dragon, movers, targets, sink);
        let gold = Piece::new(self.side_to_move(), Kind::Gold);
        for from in movers & self.gold_movers() {
            let kind = self.piece_at(from).unwrap_or(gold).kind;
            sink.steps(
                kind,
                from,
                attacks::steps(gold, from) & targets,
                Bitboard::EMPTY,
            );
        }
    }

    #[inline(always)]
    fn emit_kind(&self, kind: Kind, movers: Bitboard, targets: Bitboard, sink: &mut impl Sink) {
        let piece = Piece::new(self.side_to_move(), kind);
        for from in movers & self.by_kind(kind) {
            emit_piece(
                piece,
                from,
                attacks::of(piece, from, self.occupied()) & targets,
                sink,
            );
        }
    }

    #[inline(always)]
    pub(crate) fn emit_drops(&self, sink: &mut impl Sink) {
        let us = self.side_to_move();
        let kinds = self.droppable_kinds();
        if kinds.is_empty() {
            return;
        }
        let empty = self.check_remedies().without(self.occupied());
        let (last_rank, last_two) = (Bitboard::far_ranks::<1>(us), Bitboard::far_ranks::<2>(us));
        if kinds.has(Kind::Pawn) {
            let mut squares = empty.without(last_rank) & self.pieces(us, Kind::Pawn).open_files();
            let checking = squares & self.pawn_check_square();
            if checking.first().is_some_and(|to| self.pawn_drop_mates(to)) {
                squares ^= checking;
            }
            sink.drops(KindSet::PAWN, squares);
        }
        let others = kinds - KindSet::PAWN;
        if others.intersects(KindSet::LANCE | KindSet::KNIGHT) {
            sink.drops(others, empty.without(last_two));
            sink.drops(
                others - KindSet::KNIGHT,
                (empty & last_two).without(last_rank),
            );
            sink.drops(others - KindSet::KNIGHT - KindSet::LANCE, empty & last_rank);
        } else if !others.is_empty() {
            sink.drops(others, empty);
        }
    }
}

/// Splits a piece's destinations into those where it may stay unpromoted and those where it may
/// promote.
#[inline(always)]
fn emit_piece(piece: Piece, from: Square, reach: Bitboard, sink: &mut impl Sink) {
    let zone = Bitboard::promotion_zone(piece.color);
    let promoting = match piece.kind {
        // These only move forward, so they never leave the zone.
        Kind::Lance | Kind::Knight => reach & zone,
        Kind::Silver | Kind::Bishop | Kind::Rook if zone.has(from) => reach,
        Kind::Silver | Kind::Bishop | Kind::Rook => reach & zone,
        _ => Bitboard::EMPTY,
    };
    sink.steps(
        piece.kind,
        from,
        reach.without(piece.dead_squares()),
        promoting,
    );
}
