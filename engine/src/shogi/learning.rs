//! Learning move order from the nodes that have been searched.

use super::history::{Context, Placement};
use super::{Action, ShogiSearch};
use crate::Kind;
use crate::search::Node;

const BONUS_PER_DEPTH: i32 = 190;
const BONUS_OFFSET: i32 = -90;
const MAX_BONUS: i32 = 1500;
/// The sixteenths of the bonus that go to a move against which nothing beat alpha.
const REFUTER_SHARE: i32 = 11;

impl ShogiSearch {
    #[inline(always)]
    pub(super) fn context(&self, ply: usize) -> Context {
        [1, 2].map(|back| {
            ply.checked_sub(back)
                .map_or(Placement::NONE, |ply| self.frames[ply].placed)
        })
    }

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
            None => history
                .quiets(self.context(ply))
                .get(action.mv(), placement),
        }
    }

    fn reward(&mut self, ply: usize, action: Action, bonus: i32) {
        let (placement, context) = (self.placement(action), self.context(ply));
        let history = &mut self.histories[self.position.side_to_move().index()];
        match self.position.piece_at(action.mv().to()) {
            _ if action.freezes() => history.reward_freeze(placement, bonus),
            Some(captured) => history.reward_capture(placement, captured.kind, bonus),
            None => history.reward_quiet(context, action.mv(), placement, bonus),
        }
    }

    /// Rewards the opponent's move that led to `ply`, if it was quiet.
    #[inline(always)]
    fn reward_last_move(&mut self, ply: usize, bonus: i32) {
        let Some(before) = ply.checked_sub(1) else {
            return;
        };
        let (frame, context) = (&self.frames[before], self.context(before));
        if let Some(mv) = frame.quiet {
            self.histories[(!self.position.side_to_move()).index()].reward_quiet(
                context,
                mv,
                frame.placed,
                bonus,
            );
        }
    }

    /// Rewards `best`, and blames the moves that were searched in vain.
    pub(super) fn learn(&mut self, node: &Node<Action>, best: Option<Action>) {
        let bonus = (BONUS_PER_DEPTH * node.depth + BONUS_OFFSET).min(MAX_BONUS);
        let is_quiet =
            |search: &Self, action: Action| search.position.piece_at(action.mv().to()).is_none();
        // A capture's gain is no error of the evaluation, and a bound shows one only if it lies beyond.
        if let Some(gap) = node.eval.map(|eval| node.value - eval)
            && best.map_or(gap < 0, |best| {
                is_quiet(self, best) && (gap > 0 || node.value < node.beta)
            })
        {
            let history = &mut self.histories[self.position.side_to_move().index()];
            history
                .correction
                .learn(self.frames[node.ply].slots, gap, node.depth);
        }
        let Some(best) = best else {
            self.reward_last_move(node.ply, bonus * REFUTER_SHARE / 16);
            return;
        };
        let best_is_quiet = is_quiet(self, best);
        self.reward(node.ply, best, bonus);
        // At a vetoed node a move may have been good, and lost out only by being the best.
        if !self.position.has_open_freeze() {
            for index in 0..self.frames[node.ply].searched.len() {
                let action = self.frames[node.ply].searched[index];
                if action != best && (best_is_quiet || !is_quiet(self, action)) {
                    self.reward(node.ply, action, -bonus);
                }
            }
        }
        let killers = &mut self.frames[node.ply].killers;
        if best_is_quiet && killers[0] != Some(best) {
            *killers = [Some(best), killers[0]];
        }
    }
}
