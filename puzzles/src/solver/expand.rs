//! Listing a node's children and finding out what is known of each.

use tsurara_engine::{Kind, Move, Piece, Selection, Square, attacks};

use super::estimate::Surroundings;
use super::keys;
use super::node::{Child, Manner, Numbers, Role, WAITING};
use super::path::{Recurrence, Reliance};
use super::search::{Frame, Search};
use super::stock::{ANY_SPAN, Field, Stock};
use super::table::Probe;

/// Interpositions are tried cheapest first: what refutes one then mostly refutes the rest.
const DROP_ORDER: [Kind; 7] = [
    Kind::Pawn,
    Kind::Lance,
    Kind::Knight,
    Kind::Silver,
    Kind::Gold,
    Kind::Bishop,
    Kind::Rook,
];

/// Above this, a number is taken to count the same leaves several times.
const INFLATED: u32 = 1000;

/// What the look-ups of one node's children share.
#[derive(Default)]
struct Scan {
    surroundings: Option<Surroundings>,
    cyclic: bool,
}

impl Search<'_> {
    /// Appends the children of `frame`, the present position. Returns whether one of them has
    /// been searched nearer the root, which is the sign of a cycle.
    #[inline(always)]
    pub(super) fn expand(&mut self, frame: &Frame) -> bool {
        let Some(king) = self.position.king(!self.attacker) else {
            return false;
        };
        match frame.role {
            Role::Attacker => self.list_checks(frame),
            Role::Defender => self.list_evasions(frame, king),
        }
        let mut scan = Scan::default();
        for index in frame.first..self.children.len() {
            if !self.children[index].waiting || self.children[index - 1].is_lost() {
                self.activate(frame, index, &mut scan);
            }
        }
        scan.cyclic
    }

    /// Ends the wait of the children from `start`, as far as one that is not lost already.
    pub(super) fn wake(&mut self, frame: &Frame, start: usize) {
        let mut scan = Scan::default();
        for index in start..self.children.len() {
            if !self.children[index].waiting || !self.children[index - 1].is_lost() {
                break;
            }
            self.activate(frame, index, &mut scan);
        }
    }

    #[inline(always)]
    fn activate(&mut self, frame: &Frame, index: usize, scan: &mut Scan) {
        let mut child = self.children[index];
        child.waiting = false;
        child.odds = self.look_up(frame, &mut child, scan).seen_by(frame.role);
        child.overlaps = child.odds.loss > INFLATED;
        self.children[index] = child;
    }

    #[inline(always)]
    fn look_up(&self, frame: &Frame, child: &mut Child, scan: &mut Scan) -> Numbers {
        let mut repetition = None;
        let recurrence = self.path.recurrence(child.board, child.key, child.stock);
        child.stock = recurrence.restrict(child.stock);
        match recurrence {
            Recurrence::No | Recurrence::Lap(_) => {}
            Recurrence::Pointless(reliance) => repetition = Some(reliance),
            Recurrence::Fourth(reliance) => return refute(child, reliance),
        }
        if child.stock.span() == 0 && !self.may_dismiss(child, frame.role) {
            child.stock = Stock::MOST.with(Field::SPAN, 0);
            return Numbers::DISPROVED;
        }
        match (self.table.probe(child.key, child.stock), repetition) {
            (Probe::Proved(stock), _) => {
                child.stock = stock;
                Numbers::PROVED
            }
            (Probe::Disproved(stock), _) => {
                child.stock = stock;
                Numbers::DISPROVED
            }
            (_, Some(reliance)) => refute(child, reliance),
            _ if self.is_too_deep() => refute(child, Reliance::abandoned(frame.depth)),
            (
                Probe::Seen {
                    numbers,
                    depth,
                    looped,
                },
                None,
            ) => {
                if looped && let Some(reliance) = self.path.recall(child.key, child.stock) {
                    child.reliance = reliance;
                    return Numbers::DISPROVED;
                }
                scan.cyclic |= depth < frame.depth;
                numbers
            }
            (Probe::New(floor), None) => {
                let Some(king) = self.position.king(!self.attacker) else {
                    return Numbers::DISPROVED;
                };
                child.fresh = true;
                let guess = scan
                    .surroundings
                    .get_or_insert_with(
                        #[inline(always)]
                        || Surroundings::new(&self.position, self.attacker, king),
                    )
                    .estimate(&self.position, child, frame.role);
                Numbers {
                    proof: guess.proof.max(floor.proof),
                    disproof: guess.disproof.max(floor.disproof),
                }
            }
        }
    }

    /// Whether `child` is an interposition that may be futile.
    #[inline(always)]
    pub(super) fn may_dismiss(&self, child: &Child, role: Role) -> bool {
        self.omits_futile
            && role == Role::Defender
            && child.manner == Manner::Bare
            && child.mv.from().is_none()
    }

    #[inline(always)]
    fn list_checks(&mut self, frame: &Frame) {
        self.position.generate(Selection::Checks, &mut self.moves);
        if let Some(square) = frame.interposed {
            self.list_dismissals(frame, square);
        }
        if frame.stock.span() == 0 {
            return;
        }
        for index in 0..self.moves.len() {
            self.add(frame, self.moves[index], Manner::Bare);
        }
        if self.position.can_freeze() {
            for index in 0..self.moves.len() {
                self.add(frame, self.moves[index], Manner::Freezing);
            }
            self.add_mating_pawn_drop(frame);
        }
    }

    /// The captures of an interposed piece by the slider that it blocks.
    fn list_dismissals(&mut self, frame: &Frame, square: Square) {
        let Some(king) = self.position.king(!self.attacker) else {
            return;
        };
        for index in 0..self.moves.len() {
            let mv = self.moves[index];
            let blocked = |from| attacks::between(king, from).has(square);
            if mv.to() == square && mv.from().is_some_and(blocked) {
                self.add(frame, mv, Manner::Dismissing);
            }
        }
    }

    #[inline(always)]
    fn list_evasions(&mut self, frame: &Frame, king: Square) {
        self.position.generate(Selection::All, &mut self.moves);
        // The generator lists drops last.
        let steps = self
            .moves
            .iter()
            .take_while(|mv| mv.from().is_some())
            .count();
        self.moves[steps..].sort_unstable_by_key(|mv| {
            let to = mv.to();
            let distance = to
                .file()
                .abs_diff(king.file())
                .max(to.rank().abs_diff(king.rank()));
            (
                distance,
                DROP_ORDER
                    .iter()
                    .position(|&kind| mv.dropped() == Some(kind)),
            )
        });
        self.add_evasions(frame, steps, Manner::Bare);
        if self.position.can_freeze() {
            self.add_evasions(frame, steps, Manner::Freezing);
            self.add_mating_pawn_drop(frame);
        }
    }

    #[inline(always)]
    fn add_evasions(&mut self, frame: &Frame, steps: usize, manner: Manner) {
        for index in 0..self.moves.len() {
            let mv = self.moves[index];
            // Under an open freeze each kind counts apart, so none may wait for another.
            let waiting = index > steps && !frame.open && self.moves[index - 1].to() == mv.to();
            self.add_child(frame, mv, manner, waiting);
        }
    }

    fn add_mating_pawn_drop(&mut self, frame: &Frame) {
        if let Some(mv) = self.position.mating_pawn_drop() {
            self.add(frame, mv, Manner::Freezing);
        }
    }

    #[inline(always)]
    fn add(&mut self, frame: &Frame, mv: Move, manner: Manner) {
        self.add_child(frame, mv, manner, false);
    }

    #[inline(always)]
    fn add_child(&mut self, frame: &Frame, mv: Move, manner: Manner, waiting: bool) {
        let mut child = self.child(frame, mv, manner);
        child.waiting = waiting;
        if !waiting {
            self.table.prefetch(child.key);
        }
        self.children.push(child);
    }

    /// The child of `frame`, the present position, that a legal move leads to.
    #[inline(always)]
    pub(super) fn child(&self, frame: &Frame, mv: Move, manner: Manner) -> Child {
        let (us, to) = (self.position.side_to_move(), mv.to());
        let moved = self.position.moved_kind(mv).unwrap_or(Kind::King);
        let placed = moved.promoted().filter(|_| mv.promotes()).unwrap_or(moved);
        let captured = self.position.piece_at(to);
        let mut board = frame.board ^ keys::TURN ^ keys::piece(Piece::new(us, placed), to);
        if let Some(from) = mv.from() {
            board ^= keys::piece(Piece::new(us, moved), from);
        }
        if let Some(piece) = captured {
            board ^= keys::piece(piece, to);
        }
        let mut child = Child {
            board,
            key: board,
            stock: frame.stock,
            odds: WAITING,
            reliance: Reliance::NONE,
            mv,
            manner,
            moved,
            captured: captured.map(|piece| piece.kind),
            waiting: false,
            overlaps: false,
            fresh: false,
        };
        child.stock = child.stock_after(frame.stock, frame.role);
        if manner == Manner::Freezing {
            child.key ^= keys::OPEN_FREEZE;
        } else if self.may_dismiss(&child, frame.role) {
            child.key ^= keys::interposed(to);
        }
        child
    }
}

/// Disproves `child` by a repetition, which more plies would not mend.
#[inline(always)]
fn refute(child: &mut Child, reliance: Reliance) -> Numbers {
    child.reliance = reliance;
    child.stock = child.stock.with(Field::SPAN, ANY_SPAN);
    Numbers::DISPROVED
}
