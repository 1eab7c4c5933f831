//! What the search does with a whole node before its moves.

use super::correction::Slots;
use super::learning::context;
use super::{Action, ShogiSearch};
use crate::search::{Bound, Depth, Node, Pruning, Score, Singular, score};

/// A move that was reduced by this much gets a ply back if it has raised its player's evaluation.
const REGRETTED_REDUCTION: Depth = 3;
/// A stored score that is far above beta is believed if it is at most this much too shallow.
const TABLE_SHORTFALL: Depth = 4;

impl ShogiSearch {
    #[inline(always)]
    pub(super) fn node_pruning(&mut self, node: &mut Node<Action>) -> Pruning {
        self.note_evaluation(node);
        if node.depth <= 0 {
            return Pruning::None;
        }
        self.frames[node.ply + 1].killers = [None; 2];
        self.frames[node.ply + 2].cutoffs = 0;
        self.learn_from_evaluation(node);
        node.depth += self.hindsight(node);
        node.depth += self.note_tight_check(node);
        let lacks_tt_move = node.tt_moves[0].is_none() && (node.is_pv || node.expects_cutoff);
        node.depth -= Depth::from(lacks_tt_move && node.depth >= self.constants.internal_depth);
        // The evaluation cannot see a declaration coming.
        let threatened = self
            .position
            .nears_declaration(!self.position.side_to_move());
        if node.is_pv || score::is_decided(node.beta) || threatened {
            return Pruning::None;
        }
        let pruning = node
            .eval
            .map_or(Pruning::None, |eval| self.shortcut(node, eval));
        match pruning {
            Pruning::Cutoff(_) => pruning,
            _ => self.table_lead(node).map_or(pruning, Pruning::Cutoff),
        }
    }

    /// How far the move that led to `node` has raised its player's evaluation.
    #[inline(always)]
    pub(super) fn swing(&self, node: &Node<Action>) -> Option<Score> {
        Some(-node.eval? - self.frames[node.ply.checked_sub(1)?].eval?)
    }

    /// The plies to add to a reduced move, now that the evaluation has seen it.
    #[inline(always)]
    fn hindsight(&self, node: &Node<Action>) -> Depth {
        self.swing(node).map_or(0, |swing| {
            let reduction = self.frames[node.ply - 1].full_depth - node.depth;
            let gained = reduction >= REGRETTED_REDUCTION && swing > self.constants.hindsight_gain;
            let lost = reduction > 0 && node.depth > 1 && swing < -self.constants.hindsight_loss;
            Depth::from(gained) - Depth::from(lost)
        })
    }

    /// Notes whether `node` is in a tight check, and returns the plies that it gains by that.
    /// A check's history cannot tell: one piece in the defender's hand changes it all.
    #[inline(always)]
    fn note_tight_check(&mut self, node: &Node<Action>) -> Depth {
        let is_tight = node.vetoed
            && node.ply > 0
            && self.position.in_check()
            && self.position.fewest_moves_when_frozen() as i32 <= self.constants.tight_replies;
        self.frames[node.ply].in_tight_check = is_tight;
        if !is_tight {
            return 0;
        }
        let room = self.frames[node.ply - 1].full_depth + 1 - node.depth;
        room.clamp(0, self.constants.tight_extension)
    }

    /// Whether the side to move gave a tight check last, and can freeze again. The freeze that it
    /// spent has lowered its evaluation, which says nothing of the mate that may follow.
    #[inline(always)]
    pub(super) fn is_hunting(&self, node: &Node<Action>) -> bool {
        node.ply > 0 && self.frames[node.ply - 1].in_tight_check && self.position.can_freeze()
    }

    /// A score well above beta that a shallower search has shown. It serves in check too.
    #[inline(always)]
    fn table_lead(&self, node: &Node<Action>) -> Option<Score> {
        let (stored, least) = (node.stored?, node.beta + self.constants.table_margin);
        (stored.bound != Bound::Upper
            && stored.depth + TABLE_SHORTFALL >= node.depth
            && stored.score >= least
            && !score::is_decided(stored.score))
        .then_some(least)
    }

    /// Corrects the node's evaluation, and compares it with the one two plies before.
    #[inline(always)]
    fn note_evaluation(&mut self, node: &mut Node<Action>) {
        if let Some(eval) = &mut node.eval {
            let slots = Slots::new(&self.position, context(&self.frames, node.ply)[0]);
            let history = &self.histories[self.position.side_to_move().index()];
            *eval += history
                .correction
                .get(slots, self.constants.correction_weight);
            self.frames[node.ply].slots = slots;
        }
        let earlier = node
            .ply
            .checked_sub(2)
            .and_then(|ply| self.frames[ply].eval);
        let improving = node
            .eval
            .is_some_and(|now| now >= node.beta || earlier.is_none_or(|before| now > before));
        let frame = &mut self.frames[node.ply];
        (frame.eval, frame.improving) = (node.eval, improving);
    }

    #[inline(always)]
    fn shortcut(&self, node: &Node<Action>, eval: Score) -> Pruning {
        let estimate = match node.stored {
            Some(stored) if stored.settles(eval) && !score::is_decided(stored.score) => {
                stored.score
            }
            _ => eval,
        };
        let (depth, lead) = (node.depth, estimate - node.beta);
        let armed = self.position.freezes()[!self.position.side_to_move()] > 0 || node.vetoed;
        let per_ply = self.constants.reverse_futility_margin
            + self.constants.freeze_threat_margin * Score::from(armed);
        let half_plies = 2 * depth - Depth::from(self.frames[node.ply].improving);
        let is_kept_quietly = node.tt_moves[0].is_some_and(|best| self.is_quiet(best));
        let margin = self.constants.reverse_futility_base
            + per_ply * half_plies / 2
            + self.constants.unexpected_lead_margin * Score::from(!node.expects_cutoff)
            + self.constants.quiet_lead_margin * Score::from(is_kept_quietly);
        if depth <= self.constants.reverse_futility_depth && !node.was_pv && lead >= margin {
            Pruning::Cutoff((estimate + node.beta) / 2)
        } else if depth <= self.constants.razor_depth
            && !self.is_hunting(node)
            && estimate + self.constants.razor_base + self.constants.razor_margin * depth * depth
                < node.alpha
        {
            Pruning::Razor
        } else if depth >= self.constants.null_move_depth && lead >= 0 && !self.just_passed() {
            // A pass has no kind, so it stands even at a node where one kind is to be frozen.
            Pruning::NullMove(
                depth
                    - (self.constants.null_move_base + self.constants.null_move_slope * depth) / 16
                    - (lead / self.constants.null_move_lead).min(3),
            )
        } else {
            Pruning::None
        }
    }

    #[inline(always)]
    pub(super) fn singular_test(&self, node: &Node<Action>) -> Option<Singular> {
        let stored = node.stored?;
        let trusted = stored.bound != Bound::Upper
            && stored.depth + 3 >= node.depth
            && !score::is_decided(stored.score);
        (node.depth >= self.constants.singular_depth && trusted).then_some(Singular {
            threshold: stored.score - self.constants.singular_margin * node.depth,
            double_margin: self.constants.double_margin,
            triple_margin: self.constants.triple_margin,
            reduction: if node.expects_cutoff {
                self.constants.plural_cutoff_reduction
            } else {
                self.constants.plural_lead_reduction * Depth::from(stored.score >= node.beta)
            },
            depth: (node.depth - 1) / 2,
        })
    }
}
