//! What the search prunes, reduces and extends in shogi.

use super::picker::Stage;
use super::{Action, ShogiSearch, exchange};
use crate::eval::material;
use crate::search::{Bound, Depth, Node, Opening, Plan, Score, Singular, score};

// Whole nodes.
const REVERSE_FUTILITY_DEPTH: Depth = 9;
const REVERSE_FUTILITY_MARGIN: Score = 130;
const RAZOR_DEPTH: Depth = 3;
const RAZOR_BASE: Score = 500;
const RAZOR_MARGIN: Score = 350;
const NULL_MOVE_DEPTH: Depth = 2;
const NULL_MOVE_REDUCTION: Depth = 4;
/// Each such lead over beta takes one more ply off the null move, up to three.
const NULL_MOVE_LEAD: Score = 250;
/// From this depth a node without a hint is searched a ply shallower.
const UNHINTED_DEPTH: Depth = 4;
const SINGULAR_DEPTH: Depth = 6;
const SINGULAR_MARGIN: Score = 4;

// Single moves.
const FUTILITY_DEPTH: Depth = 8;
const FUTILITY_BASE: Score = 120;
const FUTILITY_MARGIN: Score = 140;
const HISTORY_PRUNING: i32 = -3000;
/// The material that a quiet move may give away, by the square of its reduced depth.
const QUIET_SACRIFICE: Score = 35;
/// The material that a capture or a check may give away, by depth.
const FORCING_SACRIFICE: Score = 260;
/// What a freeze may gain beyond what it takes at once.
const FREEZE_FUTILITY_BASE: Score = 500;
const QUIESCENCE_FUTILITY: Score = 200;
/// This deep in quiescence, only recaptures are searched.
const RECAPTURE_DEPTH: Depth = -5;

/// Reductions are reckoned in fractions of a ply.
const PLY: i32 = 1024;
const REDUCTION_BASE: i32 = 600;
/// The product of the logarithms of depth and move number is worth this much.
const REDUCTION_SLOPE: i32 = 480;
/// This much history is worth a ply.
const HISTORY_PER_PLY: i32 = 7000;

/// 64 times the natural logarithm, within a few percent: exact at powers of two, straight between.
#[inline(always)]
fn scaled_ln(value: u32) -> i32 {
    const LN_2: u32 = 45;
    let whole = value.max(1).ilog2();
    (whole * LN_2 + (((value.max(1) - (1 << whole)) * LN_2) >> whole)) as i32
}

/// What the policy knows of a move.
#[derive(Clone, Copy)]
struct Candidate {
    action: Action,
    captures: bool,
    checks: bool,
    history: i32,
    /// In fractions of a ply.
    reduction: i32,
}

impl ShogiSearch {
    #[inline(always)]
    pub(super) fn opening(&mut self, node: &mut Node<Action>) -> Opening {
        let earlier = node
            .ply
            .checked_sub(2)
            .and_then(|ply| self.frames[ply].eval);
        let improving = node
            .eval
            .is_some_and(|now| earlier.is_none_or(|before| now > before));
        let frame = &mut self.frames[node.ply];
        (frame.eval, frame.improving) = (node.eval, improving);
        if node.depth <= 0 {
            return Opening::Search;
        }
        self.frames[node.ply + 1].killers = [None; 2];
        if node.depth >= UNHINTED_DEPTH
            && node.hints[0].is_none()
            && (node.is_pv || node.expects_cutoff)
        {
            node.depth -= 1;
        }
        let Some(eval) = node
            .eval
            .filter(|_| !node.is_pv && !score::is_decided(node.beta))
        else {
            return Opening::Search;
        };
        // The evaluation cannot see a declaration coming.
        if self
            .position
            .nears_declaration(!self.position.side_to_move())
        {
            return Opening::Search;
        }
        let estimate = match node.stored {
            Some(stored) if stored.settles(eval) && !score::is_decided(stored.score) => {
                stored.score
            }
            _ => eval,
        };
        let depth = node.depth;
        if depth <= REVERSE_FUTILITY_DEPTH
            && estimate - REVERSE_FUTILITY_MARGIN * (2 * depth - Depth::from(improving)) / 2
                >= node.beta
        {
            Opening::Cutoff((estimate + node.beta) / 2)
        } else if depth <= RAZOR_DEPTH
            && estimate + RAZOR_BASE + RAZOR_MARGIN * depth * depth < node.alpha
        {
            Opening::Razor
        } else if depth >= NULL_MOVE_DEPTH && estimate >= node.beta && !self.just_passed() {
            // A pass has no kind, so it stands even at a node where one kind is to be frozen.
            let lead = ((estimate - node.beta) / NULL_MOVE_LEAD).min(3);
            Opening::NullMove(depth - NULL_MOVE_REDUCTION - depth / 4 - lead)
        } else {
            Opening::Search
        }
    }

    #[inline(always)]
    pub(super) fn singular_test(node: &Node<Action>) -> Option<Singular> {
        let stored = node.stored?;
        let trusted = stored.bound != Bound::Upper
            && stored.depth + 3 >= node.depth
            && !score::is_decided(stored.score);
        (node.depth >= SINGULAR_DEPTH && trusted && node.hints[1].is_none()).then_some(Singular {
            threshold: stored.score - SINGULAR_MARGIN * node.depth,
            depth: (node.depth - 1) / 2,
        })
    }

    #[inline(always)]
    pub(super) fn plan_move(&mut self, node: &Node<Action>, action: Action) -> Option<Plan> {
        let position = &self.position;
        let frame = &mut self.frames[node.ply];
        frame.considered = if node.ply == 0 {
            node.tried + 1
        } else {
            frame.considered + 1
        };
        // At a vetoed node the first move to count is the second one searched.
        let number = (frame.considered - u32::from(position.has_open_freeze())).max(1);
        let candidate = Candidate {
            action,
            captures: position.piece_at(action.mv().to()).is_some(),
            checks: position.gives_check(action.mv()),
            history: self.history_of(node.ply, action),
            reduction: REDUCTION_BASE
                + scaled_ln(node.depth as u32) * scaled_ln(number) * REDUCTION_SLOPE / (64 * 64),
        };
        // `value` is the best that no freeze can take away, so a second kind stays alive.
        let may_prune = node.ply > 0
            && !score::is_loss(node.value)
            && !position.nears_declaration(position.side_to_move());
        if may_prune && self.prunes(node, candidate, number) {
            return None;
        }
        let reduction = if number > 1 && node.depth >= 2 {
            self.reduction(node, candidate)
        } else {
            0
        };
        Some(Plan {
            extension: 0,
            reduction,
        })
    }

    #[inline(always)]
    fn reduction(&self, node: &Node<Action>, candidate: Candidate) -> Depth {
        let frame = &self.frames[node.ply];
        let when = |condition: bool, amount: i32| amount * i32::from(condition);
        let fractions = candidate.reduction - candidate.history * PLY / HISTORY_PER_PLY
            + when(node.expects_cutoff, PLY * 3 / 2)
            + when(!frame.improving, PLY / 2)
            + when(candidate.action.freezes(), PLY / 2)
            - when(node.was_pv, PLY)
            - when(candidate.captures, PLY)
            - when(candidate.checks, PLY)
            - when(node.ply > 0 && frame.picker.stage() == Stage::Killers, PLY);
        (fractions / PLY).max(0)
    }

    #[inline(always)]
    fn prunes(&mut self, node: &Node<Action>, candidate: Candidate, number: u32) -> bool {
        let Candidate {
            action,
            captures,
            checks,
            history,
            reduction,
        } = candidate;
        let (position, depth) = (&self.position, node.depth);
        let frame = &mut self.frames[node.ply];
        let reduced_depth = (depth - 1 - reduction / PLY).max(0);
        // The most that the move could be worth, given the material that it takes.
        let hope = |gain: Score| match node.eval {
            Some(eval) if reduced_depth <= FUTILITY_DEPTH => {
                eval + gain + FUTILITY_BASE + FUTILITY_MARGIN * reduced_depth
            }
            _ => Score::MAX,
        };
        let gain = exchange::immediate_gain(position, action.mv());

        if frame.picker.stage() == Stage::Freezes {
            frame.late_freezes += 1;
            if frame.late_freezes > depth * depth / 2 + 1 {
                frame.picker.skip_freezes();
                return true;
            }
            let cost = material::freeze_cost(position.freezes()[position.side_to_move()]);
            return (!checks && hope(gain + FREEZE_FUTILITY_BASE - cost) <= node.alpha)
                || !exchange::gains(position, action, -FORCING_SACRIFICE * depth);
        }
        if number as Depth >= (3 + depth * depth) / if frame.improving { 1 } else { 2 } {
            frame.picker.skip_quiets();
        }
        if captures || checks {
            (!checks && hope(gain + FUTILITY_BASE) <= node.alpha)
                || !exchange::gains(position, action, -FORCING_SACRIFICE * depth)
        } else {
            history < HISTORY_PRUNING * depth
                || hope(gain) <= node.alpha
                || !exchange::gains(
                    position,
                    action,
                    -QUIET_SACRIFICE * reduced_depth * reduced_depth,
                )
        }
    }

    #[inline(always)]
    pub(super) fn prunes_in_quiescence(&mut self, node: &Node<Action>, action: Action) -> bool {
        if score::is_loss(node.value) {
            return false;
        }
        let position = &self.position;
        let Some(eval) = node.eval else {
            // One way out of check is known, so only captures can still improve on it much.
            let picker = &mut self.frames[node.ply].picker;
            picker.skip_quiets();
            picker.skip_freezes();
            return position.piece_at(action.mv().to()).is_none()
                || !exchange::gains(position, action, 0);
        };
        let recaptures = self.last_destination() == Some(action.mv().to());
        let cost = if action.freezes() {
            material::freeze_cost(position.freezes()[position.side_to_move()])
        } else {
            0
        };
        let needed = node.alpha - eval - QUIESCENCE_FUTILITY + cost;
        !recaptures
            && (node.depth <= RECAPTURE_DEPTH
                || (needed > 0
                    && !position.gives_check(action.mv())
                    && !exchange::gains(position, action, needed)))
    }
}
