//! Learning move order from the nodes that have been searched.

use super::history::{Context, History, Placement, Quiet};
use super::{Action, Frame, ShogiSearch};
use crate::search::{Node, SearchGame};
use crate::{Kind, Move};

/// The two placements that led to `ply`.
#[inline(always)]
pub(super) fn context(frames: &[Frame], ply: usize) -> Context {
    [1, 2].map(|back| (ply.checked_sub(back)).map_or(Placement::NONE, |ply| frames[ply].placed))
}

#[inline(always)]
fn quiet_at(frames: &[Frame], ply: usize, mv: Move, placement: Placement) -> Quiet<'_> {
    Quiet {
        mv,
        placement,
        context: context(frames, ply),
        coverage: &frames[ply].coverage,
    }
}

impl ShogiSearch {
    #[inline(always)]
    fn placement(&self, action: Action) -> Placement {
        let kind = self.position.moved_kind(action.mv()).unwrap_or(Kind::King);
        Placement::new(kind.after(action.mv()), action.mv().to())
    }

    #[inline(always)]
    pub(super) fn history_of(&self, ply: usize, action: Action) -> i32 {
        let history = &self.histories[self.position.side_to_move().index()];
        let placement = self.placement(action);
        match self.position.piece_at(action.mv().to()) {
            _ if action.freezes() => history.freeze(placement),
            Some(captured) => history.capture(placement, captured.kind),
            None => history.quiet(
                quiet_at(&self.frames, ply, action.mv(), placement),
                &self.constants,
            ),
        }
    }

    fn reward(&mut self, ply: usize, action: Action, bonus: i32) {
        let placement = self.placement(action);
        let history = &mut self.histories[self.position.side_to_move().index()];
        match self.position.piece_at(action.mv().to()) {
            _ if action.freezes() => history.reward_freeze(placement, bonus),
            Some(captured) => history.reward_capture(placement, captured.kind, bonus),
            None => {
                let quiet = quiet_at(&self.frames, ply, action.mv(), placement);
                history.note_outcome(quiet, bonus > 0);
                history.reward_sequel(quiet, bonus);
            }
        }
    }

    /// The opponent's move that led to `ply`, if it was quiet, and that player's statistics.
    #[inline(always)]
    fn last_quiet(&mut self, ply: usize) -> Option<(Quiet<'_>, &mut History)> {
        let frame = &self.frames[ply.checked_sub(1)?];
        let quiet = quiet_at(&self.frames, ply - 1, frame.quiet?, frame.placed);
        Some((
            quiet,
            &mut self.histories[(!self.position.side_to_move()).index()],
        ))
    }

    /// Notes by how much the move that led to `node` raised its player's evaluation. That is known
    /// at every node, long before a search says anything of the move.
    #[inline(always)]
    pub(super) fn learn_from_evaluation(&mut self, node: &Node<Action>) {
        let (most, offset) = (self.constants.max_swing, self.constants.swing_offset);
        if let Some(swing) = self.swing(node)
            && let Some((quiet, history)) = self.last_quiet(node.ply)
        {
            history.note_swing(quiet, swing);
            history.reward_sequel(quiet, swing.clamp(-most, most) + offset);
        }
    }

    #[inline(always)]
    pub(super) fn is_quiet(&self, action: Action) -> bool {
        self.position.piece_at(action.mv().to()).is_none()
    }

    /// Teaches the correction how far the node's score lay from its evaluation.
    #[inline(always)]
    fn correct(&mut self, node: &Node<Action>, best: Option<Action>) {
        // A capture's gain is no error of the evaluation, and a bound shows one only if it lies
        // beyond. Without `best` the score is an upper bound, however good a struck move was.
        if let Some(gap) = node.eval.map(|eval| node.value - eval)
            && best.map_or(gap < 0, |best| {
                self.is_quiet(best) && (gap > 0 || node.value < node.beta)
            })
        {
            let history = &mut self.histories[self.position.side_to_move().index()];
            history
                .correction
                .learn(self.frames[node.ply].slots, gap, node.depth);
        }
    }

    /// Rewards the moves that beat alpha, and blames those that were searched in vain.
    pub(super) fn learn(&mut self, node: &Node<Action>, best: Option<Action>) {
        self.correct(node, best);
        if let Some(trials) = &mut self.trials {
            trials.conclude(node.ply, best);
        }
        let cutoffs = &mut self.frames[node.ply].cutoffs;
        *cutoffs = cutoffs.saturating_add(u32::from(node.value >= node.beta));
        let constants = &self.constants;
        let bonus = (constants.bonus_per_depth * node.depth + constants.bonus_offset)
            .min(constants.max_bonus);
        let Some(good) = best.or(node.struck) else {
            let share = bonus * constants.refuter_share / 16;
            if let Some((quiet, history)) = self.last_quiet(node.ply) {
                history.reward_sequel(quiet, share);
            }
            return;
        };
        let blame = -bonus * constants.blame_share / 16;
        self.reward(node.ply, good, bonus);
        let good_is_quiet = self.is_quiet(good);
        // A move of the struck kind may have been good, and lost out only to a better one.
        let spared = node.struck.and_then(|struck| self.veto_group(struck));
        for index in 0..self.frames[node.ply].searched.len() {
            let action = self.frames[node.ply].searched[index];
            if action != good
                && (good_is_quiet || !self.is_quiet(action))
                && (spared.is_none() || self.veto_group(action) != spared)
            {
                self.reward(node.ply, action, blame);
            }
        }
        let killers = &mut self.frames[node.ply].killers;
        if good_is_quiet && killers[0] != Some(good) {
            *killers = [Some(good), killers[0]];
        }
    }
}
