//! Shogi on the generic search.
//!
//! A move that freezes is searched once, with its kind left open. The node after it is vetoed:
//! the opponent gets the best reply of any kind but that of its best reply, and that kind is the
//! one to name.

mod action;
mod correction;
mod doubt;
mod exchange;
mod history;
mod learning;
mod ordering;
mod picker;
mod policy;
mod pruning;
mod repetition;
mod scored;
#[cfg(test)]
mod tests;
mod trials;

use smallvec::SmallVec;

pub(crate) use action::Action;

use crate::eval::Evaluator;
use crate::position::{Coverage, PassUndo};
use crate::prior::Prior;
use crate::search::{Depth, Group, Node, Plan, Pruning, Score, SearchGame, Singular, score};
use crate::skill::Noise;
use crate::tuning::Constants;
use crate::{
    Color, Evaluation, Game, Kind, Move, MoveList, Position, Restrictions, Rules, Skill, Square,
    Terms, Tuning, Turn, Undo, cpu,
};
use action::Freeze;
use correction::Slots;
use history::{History, Placement};
use ordering::Ordering;
use picker::Picker;
use repetition::Trail;
use trials::Trials;

/// Only this many of a node's failed moves are blamed.
const BLAMED_MOVES: usize = 32;
/// Evaluations stay clear of the scores for perpetual check and mate.
const EVAL_LIMIT: Score = 25_000;
/// What declining a promotion must gain at the root. Only the ban on mating with a dropped pawn can
/// make it right, so anything less is an error of the search.
const DECLINING_MARGIN: Score = 3000;
/// Against freezes it can also be right for keeping the piece's kind.
const DECLINING_MARGIN_AGAINST_FREEZES: Score = 200;

/// What the search keeps for one ply of the current line.
struct Frame {
    picker: Picker,
    killers: [Option<Action>; 2],
    /// Never longer than its inline capacity.
    searched: SmallVec<[Action; BLAMED_MOVES]>,
    /// How many moves have been searched or pruned, and how many of those in the last stage.
    considered: u32,
    late_freezes: u32,
    eval: Option<Score>,
    /// Whether the evaluation reaches beta, or has risen since this side last moved.
    improving: bool,
    /// What was played from this ply.
    placed: Placement,
    /// The same, if it was a bare move that took nothing.
    quiet: Option<Move>,
    /// The depth that the move played from this ply would have had if it were not reduced.
    full_depth: Depth,
    /// How many of the nodes at this ply have failed high since the search was last two plies up.
    cutoffs: u32,
    /// Whether the side to move is in a tight check: one whose freeze leaves it hardly a reply.
    in_tight_check: bool,
    slots: Slots,
    coverage: Coverage,
}

enum Step {
    Move(Undo, Square),
    Pass(PassUndo),
}

/// How an engine plays, whatever the position.
#[derive(Default)]
pub(crate) struct Manner {
    pub(crate) terms: Terms,
    pub(crate) tuning: Tuning,
    pub(crate) skill: Skill,
    pub(crate) noise_seed: u64,
}

/// One thread's position, and all that it has learnt about move order.
pub(crate) struct ShogiSearch {
    position: Position,
    trail: Trail,
    line: Vec<Step>,
    frames: Vec<Frame>,
    histories: [History; 2],
    evaluator: Evaluator,
    scratch: MoveList,
    restrictions: Restrictions,
    terms: Terms,
    root_side: Color,
    constants: Constants,
    prior: Prior,
    /// Kept only while the prior is being refined.
    trials: Option<Trials>,
    noise: Option<Noise>,
}

impl ShogiSearch {
    pub(crate) fn new(evaluation: &Evaluation) -> Self {
        let frame = |_| Frame {
            picker: Picker::new(),
            killers: [None; 2],
            searched: SmallVec::new(),
            considered: 0,
            late_freezes: 0,
            eval: None,
            improving: false,
            placed: Placement::NONE,
            quiet: None,
            full_depth: 0,
            cutoffs: 0,
            in_tight_check: false,
            slots: Slots::default(),
            coverage: Coverage::default(),
        };
        Self {
            position: Position::startpos(),
            trail: Trail::new(),
            line: Vec::with_capacity(score::MAX_PLY),
            frames: (0..=score::MAX_PLY + 1).map(frame).collect(),
            histories: History::for_both_players(),
            evaluator: Evaluator::new(evaluation),
            scratch: MoveList::new(),
            restrictions: Restrictions::default(),
            terms: Terms::default(),
            root_side: Color::Sente,
            constants: Tuning::default().constants(Rules::Ordinary),
            prior: Prior::built_in(),
            trials: None,
            noise: None,
        }
    }

    /// Forgets what earlier searches taught.
    pub(crate) fn clear(&mut self) {
        self.histories.iter_mut().for_each(History::clear);
        self.frames
            .iter_mut()
            .for_each(|frame| frame.killers = [None; 2]);
    }

    /// Puts the root at the end of `game`.
    pub(crate) fn start(&mut self, game: &Game, restrictions: &Restrictions, manner: &Manner) {
        self.position = game
            .position()
            .clone()
            .with_freezes(restrictions.freezes.unwrap_or(game.position().freezes()));
        self.trail.start(game);
        self.cover();
        self.frames[1].cutoffs = 0;
        self.evaluator.start(&self.position);
        self.restrictions.clone_from(restrictions);
        self.terms = manner.terms;
        self.root_side = self.position.side_to_move();
        self.constants = manner.tuning.constants(Rules::of(&self.position));
        self.noise = manner.skill.noise(manner.noise_seed);
    }

    #[inline(always)]
    fn cover(&mut self) {
        self.frames[self.line.len()].coverage = self.position.coverage();
    }

    #[inline(always)]
    fn just_passed(&self) -> bool {
        matches!(self.line.last(), Some(Step::Pass(_)))
    }

    #[inline(always)]
    fn last_destination(&self) -> Option<Square> {
        match self.line.last()? {
            Step::Move(_, to) => Some(*to),
            Step::Pass(_) => None,
        }
    }

    #[inline(always)]
    fn is_allowed(&self, action: Action) -> bool {
        !(self.restrictions.no_pawn_drop_mate
            && action.freezes()
            && self.position.mating_pawn_drop() == Some(action.mv()))
    }

    /// Each move bare, and then with an open freeze.
    fn every_action(&self) -> Vec<Action> {
        let position = &self.position;
        let mut moves = position.legal_moves();
        moves.sort_by_cached_key(|&mv| {
            (
                -exchange::immediate_gain(position, mv),
                -self.history_of(0, Action::bare(mv)),
            )
        });
        let mut actions: Vec<_> = moves.into_iter().map(Action::bare).collect();
        if position.can_freeze() {
            let freezing = moves.into_iter().chain(position.mating_pawn_drop());
            actions.extend(freezing.map(Action::freezing));
        }
        actions.retain(|&action| self.is_allowed(action));
        actions
    }

    #[inline(always)]
    fn may_declare(&self) -> bool {
        self.terms.entering_king.allows_declaration(&self.position)
    }

    /// The score of a draw for the side to move.
    #[inline(always)]
    fn draw(&self) -> Score {
        if self.position.side_to_move() == self.root_side {
            self.terms.draw_value(self.root_side)
        } else {
            -self.terms.draw_value(self.root_side)
        }
    }

    /// Whether the open freeze leaves no reply, in check or not.
    #[inline(always)]
    fn is_frozen_solid(&self) -> bool {
        let position = &self.position;
        position.has_open_freeze()
            && !position.plainly_has_two_kinds()
            && position.movable_kinds().count() <= 1
    }
}

#[inline(always)]
fn kind_of(group: Group) -> Option<Kind> {
    Kind::from_index(group.into())
}

impl SearchGame for ShogiSearch {
    type Move = Action;

    const ASPIRATION: Score = 35;
    const QUIESCES: bool = true;
    const EVALUATES_INNER_NODES: bool = true;

    #[inline(always)]
    fn key(&self) -> u64 {
        self.position.key()
    }

    #[inline(always)]
    fn key_after(&self, action: Action) -> Option<u64> {
        if action.freezes() {
            None
        } else {
            self.position.key_after(action.mv())
        }
    }

    #[inline(always)]
    fn evaluate(&mut self) -> Score {
        let noise = self.noise.map_or(0, |noise| noise.at(self.position.key()));
        let coverage = &self.frames[self.line.len()].coverage;
        let score = self.evaluator.evaluate(&self.position, coverage);
        (score + noise).clamp(-EVAL_LIMIT, EVAL_LIMIT)
    }

    fn make(&mut self, action: Action) {
        cpu::fast(
            #[inline(always)]
            || {
                let undo = match action.freeze() {
                    Freeze::No => self.position.play_inline(action.mv().into()),
                    Freeze::Open => self.position.play_open_freeze_inline(action.mv()),
                    Freeze::Named(kind) => self.position.play_unchecked(action.mv().freezing(kind)),
                };
                let frame = &mut self.frames[self.line.len()];
                frame.placed = Placement::new(undo.placed(), action.mv().to());
                frame.quiet =
                    (undo.captured().is_none() && !action.freezes()).then_some(action.mv());
                self.evaluator.push(&self.position, action.mv(), &undo);
                self.line.push(Step::Move(undo, action.mv().to()));
                self.trail.push(&self.position);
                // Nearly every node needs it, and the table's entry is still on its way from memory.
                self.cover();
            },
        );
    }

    #[inline]
    fn unmake(&mut self, _: Action) {
        if let Some(Step::Move(undo, _)) = &self.line.pop() {
            self.position.undo(undo);
            self.trail.pop();
            self.evaluator.pop();
        }
    }

    fn pass(&mut self) {
        let frame = &mut self.frames[self.line.len()];
        (frame.placed, frame.quiet, frame.full_depth) = (Placement::NONE, None, 0);
        self.line.push(Step::Pass(self.position.pass()));
        let Coverage { ours, theirs } = self.frames[self.line.len() - 1].coverage;
        self.frames[self.line.len()].coverage = Coverage {
            ours: theirs,
            theirs: ours,
        };
        self.trail.push_pass(&self.position);
        self.evaluator.push_pass(&self.position);
    }

    fn unpass(&mut self) {
        if let Some(Step::Pass(undo)) = &self.line.pop() {
            self.position.undo_pass(undo);
            self.trail.pop_pass();
            self.evaluator.pop();
        }
    }

    fn root_moves(&mut self) -> Vec<Action> {
        let mut actions = if self.restrictions.only.is_empty() {
            self.every_action()
        } else {
            let mut turns = self.restrictions.only.clone();
            turns.sort();
            turns.dedup();
            turns.retain(|&turn| self.position.check(turn).is_ok());
            turns.into_iter().map(Action::from).collect()
        };
        actions.retain(|action| {
            let mut except = self.restrictions.except.iter();
            !except.any(|turn| turn.mv == action.mv() && turn.freeze.is_some() == action.freezes())
        });
        actions
    }

    fn root_margin(&self, action: Action) -> Score {
        let Restrictions { only, except, .. } = &self.restrictions;
        let is_open = |mv| {
            let is_it = |turn: &Turn| turn.mv == mv;
            (only.is_empty() || only.iter().any(is_it)) && !except.iter().any(is_it)
        };
        match self.position.declined_promotion(action.mv()) {
            Some(promotion) if is_open(promotion) => {
                match self.position.freezes()[!self.position.side_to_move()] {
                    0 => DECLINING_MARGIN,
                    _ => DECLINING_MARGIN_AGAINST_FREEZES,
                }
            }
            _ => 0,
        }
    }

    #[inline(always)]
    fn begin_moves(&mut self, node: &Node<Action>) {
        let frame = &mut self.frames[node.ply];
        frame.picker.restart();
        frame.searched.clear();
        (frame.considered, frame.late_freezes) = (0, 0);
    }

    #[inline(always)]
    fn narrow_moves(&mut self, node: &Node<Action>) -> Option<Score> {
        self.narrow(node)
    }

    fn next_move(&mut self, node: &Node<Action>) -> Option<Action> {
        cpu::fast(
            #[inline(always)]
            || {
                loop {
                    let context = learning::context(&self.frames, node.ply);
                    let last = self.last_destination();
                    let frame = &mut self.frames[node.ply];
                    let ordering = Ordering {
                        position: &self.position,
                        coverage: &frame.coverage,
                        history: &self.histories[self.position.side_to_move().index()],
                        context,
                        prior: &self.prior,
                        last,
                        constants: &self.constants,
                    };
                    let action = frame.picker.next(node, frame.killers, &ordering)?;
                    if self.is_allowed(action) {
                        return Some(action);
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn terminal(&mut self, ply: usize) -> Option<Score> {
        let position = &self.position;
        if let Some(verdict) = self.trail.verdict(position) {
            Some(if verdict == 0 { self.draw() } else { verdict })
        } else if self.terms.entering_king.has_scored_try(position) {
            Some(score::loss_in(ply))
        } else if self.terms.is_over(position) {
            let mated = self.is_frozen_solid() || !position.has_legal_turn();
            Some(if mated {
                score::loss_in(ply)
            } else {
                self.draw()
            })
        } else if self.may_declare() {
            Some(score::win_in(ply + 1))
        } else {
            self.is_frozen_solid().then_some(score::loss_in(ply))
        }
    }

    #[inline(always)]
    fn must_answer(&self) -> bool {
        self.position.in_check()
    }

    #[inline(always)]
    fn immediate_win(&mut self, struck: Option<Group>) -> Option<Action> {
        if self.position.in_check() {
            return None;
        }
        let coverage = &self.frames[self.line.len()].coverage;
        let banned = struck.and_then(kind_of);
        let action = Action::from(self.position.mate_in_one(
            coverage,
            banned,
            &mut self.scratch,
        )?);
        // The fourth occurrence of a position comes before mate, and so does a declaration.
        self.make(action);
        let stands = self.trail.verdict(&self.position).is_none() && !self.may_declare();
        self.unmake(action);
        (stands && self.is_allowed(action)).then_some(action)
    }

    #[inline(always)]
    fn prune_node(&mut self, node: &mut Node<Action>) -> Pruning {
        self.node_pruning(node)
    }

    #[inline(always)]
    fn singular(&self, node: &Node<Action>) -> Option<Singular> {
        self.singular_test(node)
    }

    fn plan(&mut self, node: &Node<Action>, action: Action) -> Option<Plan> {
        cpu::fast(
            #[inline(always)]
            || {
                if node.depth <= 0 {
                    return (!self.prunes_in_quiescence(node, action)).then(Plan::default);
                }
                let plan = self.plan_move(node, action)?;
                let searched = &mut self.frames[node.ply].searched;
                if searched.len() < BLAMED_MOVES {
                    searched.push(action);
                }
                Some(plan)
            },
        )
    }

    #[inline(always)]
    fn update_histories(&mut self, node: &Node<Action>, best: Option<Action>) {
        self.learn(node, best);
    }

    /// The further a score lies beyond beta, the less the search has tested it.
    #[inline(always)]
    fn temper(&self, node: &Node<Action>) -> Score {
        let doubt = self.constants.cutoff_doubt / (node.depth.max(0) + 1);
        node.value - (node.value - node.beta) * doubt / 64
    }

    fn fail_high_reduction(&self) -> Depth {
        self.constants.fail_high_reduction
    }

    #[inline(always)]
    fn is_vetoed(&self) -> bool {
        self.position.has_open_freeze()
    }

    #[inline(always)]
    fn veto_group(&self, action: Action) -> Option<Group> {
        let kind = self
            .position
            .has_open_freeze()
            .then(|| self.position.moved_kind(action.mv()))??;
        Some(kind as Group)
    }

    fn name_veto(&self, action: Action, struck: Option<Group>) -> Action {
        if action.freeze() != Freeze::Open {
            return action;
        }
        // With no reply searched, either one kind alone can move or the choice does not matter.
        let kind = struck
            .and_then(kind_of)
            .or_else(|| self.position.movable_kinds().kinds().last());
        action.mv().freezing(kind.unwrap_or(Kind::King)).into()
    }
}
