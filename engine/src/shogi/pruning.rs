//! Which single moves the search leaves out, and which it reduces.

use super::doubt::{Candidate, ONE, scaled_ln};
use super::picker::Stage;
use super::{Action, ShogiSearch, exchange};
use crate::eval::material;
use crate::search::{Depth, Node, Plan, Score, score};

/// This deep in quiescence, only recaptures are searched.
const RECAPTURE_DEPTH: Depth = -5;
/// After this many replies have refuted moves, the next moves are likely to be refuted too.
const MANY_CUTOFFS: u32 = 3;

#[inline(always)]
fn when(condition: bool, amount: i32) -> i32 {
    amount * i32::from(condition)
}

impl ShogiSearch {
    /// Tells the picker to leave out what cannot reach alpha. If that includes the quiet moves
    /// without check, returns the most that they are worth.
    #[inline(always)]
    pub(super) fn narrow(&mut self, node: &Node<Action>) -> Option<Score> {
        let ceiling = node.eval?
            + self.constants.futility_base
            + self.constants.futility_margin * (node.depth - 1);
        if node.depth > self.constants.futility_depth
            || score::is_decided(node.alpha)
            || self
                .position
                .nears_declaration(self.position.side_to_move())
        {
            return None;
        }
        if ceiling + self.constants.freeze_futility - self.freeze_cost() <= node.alpha {
            self.frames[node.ply].picker.only_forcing_freezes();
        }
        (ceiling <= node.alpha).then(|| {
            self.frames[node.ply].picker.only_checks();
            ceiling
        })
    }

    #[inline(always)]
    fn gains(&self, node: &Node<Action>, action: Action, threshold: Score) -> bool {
        exchange::gains(
            &self.position,
            &self.frames[node.ply].coverage,
            action,
            threshold,
        )
    }

    #[inline(always)]
    fn freeze_cost(&self) -> Score {
        material::freeze_cost(self.position.freezes()[self.position.side_to_move()])
    }

    #[inline(always)]
    pub(super) fn plan_move(&mut self, node: &Node<Action>, action: Action) -> Option<Plan> {
        let candidate = self.consider(node, action);
        // `value` is the best that no freeze can take away, so a second kind stays alive.
        let may_prune = node.ply > 0
            && !score::is_loss(node.value)
            && !(self.position).nears_declaration(self.position.side_to_move());
        let doubt = candidate.doubt(node.depth, &self.constants);
        if may_prune && self.prunes(node, action, candidate, doubt) {
            return None;
        }
        if self.trials.is_some() {
            self.note_trial(node, action, candidate, doubt);
        }
        let reduces =
            node.depth >= 2 && self.frames[node.ply].considered > 1 + u32::from(node.vetoed);
        Some(Plan {
            extension: 0,
            reduction: match reduces {
                true => self.reduction(node, action, doubt),
                false => 0,
            },
        })
    }

    /// Counts `action` among the node's moves, and describes it.
    #[inline(always)]
    fn consider(&mut self, node: &Node<Action>, action: Action) -> Candidate {
        let (position, mv) = (&self.position, action.mv());
        let frame = &mut self.frames[node.ply];
        // The root's moves do not come from the picker.
        let (considered, stage, picked_by) = match node.ply {
            0 => (node.tried + 1, Stage::Quiets, None),
            _ => (
                frame.considered + 1,
                frame.picker.stage(),
                frame.picker.score(),
            ),
        };
        (frame.considered, frame.full_depth) = (considered, node.depth - 1);
        frame.late_freezes += u32::from(stage == Stage::Freezes);
        let number = match stage {
            Stage::Freezes => frame.late_freezes,
            // At a vetoed node the first move to count is the second one searched.
            _ => (considered - u32::from(node.vetoed)).max(1),
        };
        let cost = when(action.freezes(), self.freeze_cost());
        Candidate {
            stage,
            number,
            score: picked_by.unwrap_or_else(|| self.history_of(node.ply, action)),
            gain: (!self.is_quiet(action)).then(|| exchange::immediate_gain(position, mv) - cost),
            recaptures: self.last_destination() == Some(mv.to()),
            checks: position.gives_check(mv),
            hunts: action.freezes() && self.is_hunting(node),
            deficit: node.eval.map_or(0, |eval| node.alpha - eval),
        }
    }

    #[inline(always)]
    fn reduction(&self, node: &Node<Action>, action: Action, doubt: i32) -> Depth {
        let constants = &self.constants;
        let is_refuted = self.frames[node.ply + 1].cutoffs >= MANY_CUTOFFS;
        let best_captures = (node.deciding_move()).is_some_and(|best| !self.is_quiet(best));
        let slope = constants.reduction_slope
            + constants.reduction_growth * scaled_ln(node.depth as u32) / 64;
        let fractions = constants.reduction_base
            + doubt * slope / ONE
            + when(node.expects_cutoff, constants.cutoff_reduction)
            + when(
                !self.frames[node.ply].improving,
                constants.worsening_reduction,
            )
            + when(is_refuted, constants.refuted_reduction)
            + when(best_captures, constants.capture_best_reduction)
            - when(node.was_pv, constants.pv_relief)
            - when(self.position.in_check(), constants.evasion_relief)
            - when(action.freezes(), constants.freeze_relief);
        (fractions / ONE).max(0)
    }

    /// The most doubt that a move of `node` may have and still be searched.
    #[inline(always)]
    fn patience(&self, node: &Node<Action>) -> i32 {
        let constants = &self.constants;
        constants.patience_base
            + constants.patience_slope * node.depth
            + when(
                self.frames[node.ply].improving,
                constants.improving_patience,
            )
            + when(node.is_pv, constants.pv_patience)
            + when(node.expects_cutoff, constants.cutoff_patience)
    }

    #[inline(always)]
    fn prunes(
        &mut self,
        node: &Node<Action>,
        action: Action,
        candidate: Candidate,
        doubt: i32,
    ) -> bool {
        let patience = self.patience(node);
        if doubt <= patience {
            let stake = candidate.stake(patience - doubt, node.depth, &self.constants);
            return !self.gains(node, action, -stake);
        }
        // These stages are sorted by score, so only a check can be less doubtful than this move.
        if candidate.stage.is_by_prior() {
            let check = Candidate {
                checks: true,
                ..candidate
            };
            let picker = &mut self.frames[node.ply].picker;
            match check.doubt(node.depth, &self.constants) <= patience {
                true => picker.keep_checks(&self.position),
                false => picker.end_stage(),
            }
        }
        true
    }

    #[inline(always)]
    pub(super) fn prunes_in_quiescence(&mut self, node: &Node<Action>, action: Action) -> bool {
        if score::is_loss(node.value) {
            return false;
        }
        let to = action.mv().to();
        let Some(eval) = node.eval else {
            // One way out of check is known, so only captures can still improve on it much.
            let picker = &mut self.frames[node.ply].picker;
            picker.skip_quiets();
            picker.skip_freezes();
            return self.position.piece_at(to).is_none() || !self.gains(node, action, 0);
        };
        let cost = self.freeze_cost() * Score::from(action.freezes());
        let needed = node.alpha - eval - self.constants.quiescence_futility + cost;
        self.last_destination() != Some(to)
            && (node.depth <= RECAPTURE_DEPTH
                || ((node.tried as i32 >= self.constants.quiescence_count
                    || (needed > 0 && !self.gains(node, action, needed)))
                    && !self.position.gives_check(action.mv())))
    }
}
