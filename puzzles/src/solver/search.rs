//! Depth-first proof-number search, on a stack of its own so that depth costs no thread stack.

use tsurara_engine::{Color, Game, Kind, Move, MoveList, Position, Square, Turn, Undo, cpu};

use super::budget::{Budget, Stopped};
use super::conclude::kind_to_name;
use super::node::{Child, Manner, Numbers, Odds, Role, Summary};
use super::path::{Path, Reliance};
use super::stock::{Field, Stock};
use super::table::{Record, Table};
use super::{Interpositions, Limits, Solver, keys};

/// Well within what [`Field::SPAN`] can count.
const MAX_DEPTH: u16 = 8000;

/// A node on the path.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) board: u64,
    pub(super) key: u64,
    pub(super) stock: Stock,
    pub(super) role: Role,
    pub(super) depth: u16,
    /// The mover is under an open freeze.
    pub(super) open: bool,
    /// Where the last move dropped a piece that may be futile.
    pub(super) interposed: Option<Square>,
    /// The index of its first child.
    pub(super) first: usize,
    /// The search leaves the node when either number reaches its limit.
    limits: Odds,
    /// The limits give way until some new leaf is reached.
    insists: bool,
    /// The index of the child being searched.
    current: usize,
    nodes_before: u64,
}

/// How to get the position before a move back.
enum Retreat {
    Undo(Undo),
    /// From `Search::saved`.
    Restore,
}

/// The answer for one node and span. Its children stay in `Search::children`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decision {
    pub(super) proved: bool,
    /// The span that the proof needs, or that the disproof withstands.
    pub(super) span: u32,
    /// Under an open freeze, the kind to name.
    pub(super) named: Option<Kind>,
}

/// One problem being solved: a position that can be moved along a line and decided anywhere on it.
pub(crate) struct Search<'a> {
    pub(super) table: &'a mut Table,
    pub(super) path: &'a mut Path,
    pub(super) budget: Budget,
    pub(super) position: Position,
    pub(super) attacker: Color,
    pub(super) omits_futile: bool,
    pub(super) moves: MoveList,
    /// The children of every node on the path that is being searched.
    pub(super) children: Vec<Child>,
    /// The present node.
    frame: Frame,
    ancestors: Vec<(Frame, Retreat)>,
    saved: Vec<Position>,
    path_bytes: usize,
}

impl<'a> Search<'a> {
    /// Starts at the end of `game`, with nothing known.
    pub(crate) fn new(solver: &'a mut Solver, game: &Game, limits: &Limits) -> Self {
        let (budget, attacker) = (Budget::new(limits), game.position().side_to_move());
        let mut position = game.start().clone();
        solver.table.reset();
        solver.path.reset(game.turns().iter().map(|&turn| {
            let visit = (keys::board(&position), Stock::of(&position, attacker));
            position.play_unchecked(turn);
            visit
        }));
        let board = keys::board(&position);
        let frame = Frame {
            board,
            key: board ^ position.frozen().map_or(0, keys::frozen),
            stock: Stock::of(&position, attacker),
            role: Role::Attacker,
            depth: 1,
            open: false,
            interposed: None,
            first: 0,
            limits: Odds::UNBOUNDED,
            insists: false,
            current: 0,
            nodes_before: 0,
        };
        solver.path.push(frame.board, frame.key, frame.stock);
        Self {
            table: &mut solver.table,
            path: &mut solver.path,
            budget,
            position,
            attacker,
            omits_futile: limits.interpositions == Interpositions::OmitFutile,
            moves: MoveList::new(),
            children: Vec::new(),
            frame,
            ancestors: Vec::new(),
            saved: Vec::new(),
            path_bytes: solver.path_bytes,
        }
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    pub(super) fn role(&self) -> Role {
        self.frame.role
    }

    /// Plays a legal turn: a check for the attacker, or any turn for the defender.
    pub(crate) fn play(&mut self, turn: Turn) {
        let Some(kind) = turn.freeze else {
            return self.play_as(turn.mv, Manner::Bare);
        };
        let mut child = self.child(&self.frame, turn.mv, Manner::Freezing);
        child.key = child.board ^ keys::frozen(kind);
        let undo = self.position.play_unchecked(turn);
        self.push(&self.with_laps(child), Retreat::Undo(undo));
    }

    pub(super) fn play_as(&mut self, mv: Move, manner: Manner) {
        let child = self.child(&self.frame, mv, manner);
        self.descend(&self.with_laps(child));
    }

    fn with_laps(&self, mut child: Child) -> Child {
        child.stock = self
            .path
            .recurrence(child.board, child.key, child.stock)
            .restrict(child.stock);
        child
    }

    /// Takes back every turn played.
    pub(crate) fn rewind(&mut self) {
        while !self.ancestors.is_empty() {
            self.take_back();
        }
    }

    /// Starts on new limits, and keeps what is known.
    pub(crate) fn renew(&mut self, limits: &Limits) {
        self.budget = Budget::new(limits);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.budget.poll().is_err()
    }

    /// Runs `work` with at most `nodes` of what the limits leave.
    pub(crate) fn within_nodes<R>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.budget.max_nodes();
        self.budget
            .set_max_nodes(outer.min(self.budget.nodes().saturating_add(nodes)));
        let result = work(self);
        self.budget.set_max_nodes(outer);
        result
    }

    /// Takes back the last turn played.
    #[inline(always)]
    pub(crate) fn take_back(&mut self) {
        let Some((frame, retreat)) = self.ancestors.pop() else {
            return;
        };
        match retreat {
            Retreat::Undo(undo) => self.position.undo(&undo),
            Retreat::Restore => self.position = self.saved.pop().expect("saved with the move"),
        }
        self.path.pop();
        self.frame = frame;
    }

    #[inline(always)]
    fn descend(&mut self, child: &Child) {
        let retreat = match child.manner {
            Manner::Bare => Retreat::Undo(self.position.play_unchecked(child.mv.into())),
            Manner::Freezing => Retreat::Undo(self.position.play_open_freeze_unchecked(child.mv)),
            Manner::Dismissing => self.dismiss(child),
        };
        self.push(child, retreat);
    }

    /// Captures an interposed piece and hands it back.
    #[cold]
    fn dismiss(&mut self, child: &Child) -> Retreat {
        self.saved.push(self.position.clone());
        self.position.play_unchecked(child.mv.into());
        let mut setup = self.position.to_setup();
        let kind = child.captured.expect("a dismissal captures");
        let (ours, theirs) = (self.attacker.index(), (!self.attacker).index());
        setup.hands[ours] = setup.hands[ours].with(kind, setup.hands[ours].count(kind) - 1);
        setup.hands[theirs] = setup.hands[theirs].with(kind, setup.hands[theirs].count(kind) + 1);
        self.position =
            Position::from_irregular_setup(&setup).expect("only a piece in hand has moved");
        Retreat::Restore
    }

    #[inline(always)]
    fn push(&mut self, child: &Child, retreat: Retreat) {
        let parent = self.frame;
        self.frame = Frame {
            board: child.board,
            key: child.key,
            stock: child.stock,
            role: if parent.role == Role::Attacker {
                Role::Defender
            } else {
                Role::Attacker
            },
            depth: parent.depth + 1,
            open: self.position.has_open_freeze(),
            interposed: child.dismissible.then_some(child.mv.to()),
            first: self.children.len(),
            nodes_before: self.budget.nodes(),
            ..parent
        };
        self.ancestors.push((parent, retreat));
        self.path.push(child.board, child.key, child.stock);
    }

    /// Decides whether the present position is mate within `span`.
    pub(super) fn decide(&mut self, span: u32) -> Result<Decision, Stopped> {
        let depth = self.frame.depth;
        self.children.clear();
        self.frame = Frame {
            stock: self.frame.stock.with(Field::SPAN, span),
            first: 0,
            limits: Odds::UNBOUNDED,
            insists: false,
            nodes_before: self.budget.nodes(),
            ..self.frame
        };
        let summary = cpu::fast(
            #[inline(always)]
            || self.run(depth),
        );
        while self.frame.depth > depth {
            self.take_back();
        }
        let summary = summary?;
        let (numbers, stock, reliance) = self.record(&summary);
        if reliance.is_abandoned() {
            return Err(Stopped);
        }
        let named = self
            .frame
            .open
            .then(|| kind_to_name(&self.children, self.frame.role, &summary));
        Ok(Decision {
            proved: numbers.proof == 0,
            span: stock.span(),
            named: named.flatten(),
        })
    }

    /// Searches until the node at `base` is decided.
    #[inline(always)]
    fn run(&mut self, base: u16) -> Result<Summary, Stopped> {
        loop {
            let frame = self.frame;
            self.frame.insists |= self.expand(&frame);
            let mut summary = self.summary();
            if self.frame.insists {
                // Threshold control: numbers inflated by a cycle must not keep the search out.
                let limits = &mut self.frame.limits;
                limits.win = limits.win.max(summary.odds.win.saturating_add(1));
                limits.loss = limits.loss.max(summary.odds.loss.saturating_add(1));
            }
            while self.is_finished(&summary) {
                if self.frame.depth == base {
                    return Ok(summary);
                }
                self.back_up(&summary);
                summary = self.summary();
            }
            self.budget.spend()?;
            if self.table.is_crowded() {
                self.table.make_room(&self.budget)?;
            }
            self.frame.current = self.frame.first + summary.best;
            let child = self.children[self.frame.current];
            let limits = summary.limits_for(&child, self.frame.limits);
            self.descend(&child);
            self.frame.limits = limits.for_opponent();
            self.frame.insists &= !child.fresh;
        }
    }

    #[inline(always)]
    fn summary(&self) -> Summary {
        let children = &self.children[self.frame.first..];
        if self.frame.open {
            Summary::under_open_freeze(children)
        } else {
            Summary::of(children)
        }
    }

    #[inline(always)]
    fn is_finished(&self, summary: &Summary) -> bool {
        let (odds, limits) = (summary.odds, self.frame.limits);
        odds.win >= limits.win || odds.loss >= limits.loss
    }

    /// Whether the path has used up its memory.
    #[inline(always)]
    pub(super) fn is_too_deep(&self) -> bool {
        const FRAME_BYTES: usize = 2 * size_of::<(Frame, Retreat)>();
        let bytes = self.children.len() * size_of::<Child>() + self.ancestors.len() * FRAME_BYTES;
        self.frame.depth >= MAX_DEPTH || bytes > self.path_bytes
    }

    /// Stores the present node and hands its result to the parent.
    #[inline(always)]
    fn back_up(&mut self, summary: &Summary) {
        let (numbers, stock, reliance) = self.record(summary);
        self.children.truncate(self.frame.first);
        self.take_back();
        self.frame.insists = false;
        let frame = self.frame;
        let child = &mut self.children[frame.current];
        child.odds = numbers.seen_by(frame.role);
        child.stock = stock;
        child.reliance = reliance;
        child.fresh = false;
        let next = frame.current + 1;
        if child.is_lost() && self.children.get(next).is_some_and(|next| next.waiting) {
            self.wake(&frame, next);
        }
    }

    #[inline(always)]
    fn record(&mut self, summary: &Summary) -> (Numbers, Stock, Reliance) {
        let frame = &self.frame;
        let numbers = summary.odds.numbers(frame.role);
        let mut record = Record {
            key: frame.key,
            stock: frame.stock,
            numbers,
            work: (self.budget.nodes() - frame.nodes_before + 1).min(u32::MAX.into()) as u32,
            depth: frame.depth,
            looped: false,
        };
        let (mut stock, mut reliance) = (frame.stock, Reliance::NONE);
        if numbers.is_decided() {
            (stock, reliance) = self.conclude(frame, summary);
            if reliance.is_none() {
                record.stock = stock;
            } else {
                // On other paths the node starts afresh.
                self.path.remember(frame.key, frame.stock, reliance);
                record.numbers = Numbers {
                    proof: 1,
                    disproof: 1,
                };
                record.looped = true;
            }
        }
        self.table.store(record);
        (numbers, stock, reliance)
    }
}
