//! The search below depth 0, where the side to move may stand on its evaluation.

use super::SearchGame;
use super::best::Best;
use super::score::{self, INFINITE, Score};
use super::worker::{Request, Worker};

impl<G: SearchGame> Worker<'_, G> {
    pub(super) fn quiesce<const PV: bool>(&mut self, request: Request) -> Score {
        if let Some(score) = self.arrive::<PV>(request.ply) {
            return score;
        }
        if !G::QUIESCES {
            return self.game.evaluate();
        }
        let key = self.game.key();
        let mut node = self.node::<PV>(request, self.shared.table.probe(key, request.ply).as_ref());
        if let Some(score) = node.table_cutoff() {
            return score;
        }
        if node.eval.is_none() && !self.game.must_answer() {
            node.eval = Some(self.game.evaluate());
        }
        let raw_eval = node.eval;
        self.game.prune_node(&mut node);

        let mut best = Best::NONE;
        if let Some(eval) = node.eval {
            best.stand(match node.stored {
                Some(stored) if !PV && stored.settles(eval) && !score::is_decided(stored.score) => {
                    stored.score
                }
                _ => eval,
            });
        }
        node.value = best.value();
        node.alpha = node.alpha.max(node.value);
        if PV || node.value < node.beta {
            if self.wins_at_once::<PV>(key, &mut node, &mut best) {
                return node.value;
            }
            self.game.begin_moves(&node);
        }
        while node.value < node.beta
            && let Some(mv) = self.game.next_move(&node)
        {
            let group = self.game.veto_group(mv);
            let bar = best.bar(group, node.alpha);
            if bar >= node.beta || self.game.plan(&node, mv).is_none() {
                continue;
            }
            self.make(mv);
            let score = -self.quiesce::<PV>(node.child(node.depth - 1, bar, node.beta, false));
            self.conclude_move::<PV>(&mut node, &mut best, mv, group, score);
            if self.stopped {
                return 0;
            }
        }
        if node.value == -INFINITE {
            node.value = self.game.without_moves(node.ply);
        }
        self.temper(&mut node);
        self.remember(key, &node, request.alpha, &best, raw_eval);
        node.value
    }
}
