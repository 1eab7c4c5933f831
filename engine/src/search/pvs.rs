//! Principal variation search.

use super::best::Best;
use super::score::{self, Bound, Depth, INFINITE, MAX_PLY, Score};
use super::table::Entry;
use super::worker::{Request, Worker};
use super::{Node, PackedMove, Plan, Pruning, SearchGame, Stored};

/// An immediate win is stored this deep, as no deeper search can improve on it.
const PROVED_DEPTH: Depth = 100;

/// The result of a singular test.
enum Singularity {
    Extension(Depth),
    /// Even without the table move the node reaches beta.
    Cutoff(Score),
}

impl<M> Node<M> {
    /// The stored score, if it settles the node. A principal variation is always searched out, so
    /// that it is whole and names its vetoes.
    #[inline(always)]
    pub(super) fn table_cutoff(&self) -> Option<Score> {
        let stored = self.stored.filter(|_| !self.is_pv)?;
        (stored.depth >= self.depth && stored.settles(self.beta)).then_some(stored.score)
    }

    /// The request for a child, whose window is this node's `alpha` to `beta` turned round.
    #[inline(always)]
    pub(super) fn child(
        &self,
        depth: Depth,
        alpha: Score,
        beta: Score,
        expects_cutoff: bool,
    ) -> Request {
        Request {
            ply: self.ply + 1,
            depth,
            alpha: -beta,
            beta: -alpha,
            expects_cutoff,
        }
    }

    /// The request to learn whether this same node reaches `beta` at `depth`.
    #[inline(always)]
    fn again(&self, depth: Depth, beta: Score) -> Request {
        Request {
            ply: self.ply,
            depth,
            alpha: beta - 1,
            beta,
            expects_cutoff: self.expects_cutoff,
        }
    }
}

impl<G: SearchGame> Worker<'_, G> {
    /// The fail-soft score of the current position.
    #[inline(always)]
    fn search<const PV: bool>(&mut self, request: Request) -> Score {
        if request.depth > 0 {
            self.search_inner::<PV>(request)
        } else {
            self.quiesce::<PV>(Request {
                depth: 0,
                ..request
            })
        }
    }

    /// The score of a node that is over, or too far from the root to search.
    #[inline(always)]
    pub(super) fn arrive<const PV: bool>(&mut self, ply: usize) -> Option<Score> {
        if PV {
            self.variations.reset(ply);
            self.selective_depth = self.selective_depth.max(ply);
        }
        self.game
            .terminal(ply)
            .or_else(|| (ply >= MAX_PLY - 1).then(|| self.game.evaluate()))
    }

    /// Enters the moves that win at once, and tells whether they settle the node. At a vetoed node
    /// that takes two groups; one alone only decides what the veto strikes.
    #[inline(always)]
    pub(super) fn wins_at_once<const PV: bool>(
        &mut self,
        key: u64,
        node: &mut Node<G::Move>,
        best: &mut Best<G::Move>,
    ) -> bool {
        // Any stored search has looked for a win already, unless it only stood pat.
        let looked = |stored: Stored| stored.depth > 0 || stored.bound != Bound::Lower;
        if !PV && !node.vetoed && node.stored.is_some_and(looked) {
            return false;
        }
        let win = score::win_in(node.ply + 1);
        while best.value() < win {
            let Some(mv) = self.game.immediate_win(best.struck()) else {
                return false;
            };
            let change = best.record(mv, self.game.veto_group(mv), win);
            if PV {
                self.variations.reset(node.ply + 1);
                self.variations.update(node.ply, change, mv, best.struck());
            }
        }
        (node.value, node.depth, node.beta) = (win, PROVED_DEPTH, INFINITE);
        self.remember(key, node, -INFINITE, best, None);
        true
    }

    fn search_inner<const PV: bool>(&mut self, request: Request) -> Score {
        let Request {
            ply, alpha, beta, ..
        } = request;
        if self.stopped {
            return 0;
        }
        if let Some(score) = self.arrive::<PV>(ply) {
            return score;
        }
        // No line from here can beat a win that is already nearer the root.
        if alpha >= score::win_in(ply + 1) {
            return score::win_in(ply + 1);
        }
        if !PV && beta <= score::loss_in(ply) {
            return score::loss_in(ply);
        }
        let key = self.game.key();
        let mut node = self.node::<PV>(request, self.shared.table.probe(key, ply).as_ref());
        if let Some(score) = node.table_cutoff() {
            return score;
        }
        let mut best = Best::NONE;
        if self.wins_at_once::<PV>(key, &mut node, &mut best) {
            return node.value;
        }
        if G::EVALUATES_INNER_NODES && node.eval.is_none() && !self.game.must_answer() {
            node.eval = Some(self.game.evaluate());
        }
        let raw_eval = node.eval;
        if let Some(score) = self.try_pruning(&mut node) {
            return score;
        }
        let tt_extension = match self.test_singular(&node, best) {
            Singularity::Extension(plies) => plies,
            Singularity::Cutoff(score) => return score,
        };
        self.search_moves::<PV>(&mut node, &mut best, tt_extension);
        if !self.stopped {
            self.temper(&mut node);
            node.struck = best.leader_above(alpha);
            self.game.update_histories(&node, best.move_above(alpha));
            self.remember(key, &node, alpha, &best, raw_eval);
        }
        node.value
    }

    /// Lets the game lower the bound of a node that has failed high, unless it is proved.
    #[inline(always)]
    pub(super) fn temper(&self, node: &mut Node<G::Move>) {
        if node.value > node.beta && !score::is_decided(node.value) && !score::is_decided(node.beta)
        {
            node.value = self.game.temper(node);
        }
    }

    /// Stores a searched node whose window began at `alpha`.
    #[inline(always)]
    pub(super) fn remember(
        &self,
        key: u64,
        node: &Node<G::Move>,
        alpha: Score,
        best: &Best<G::Move>,
        eval: Option<Score>,
    ) {
        let stored = Stored {
            score: node.value,
            bound: Bound::of(node.value, alpha, node.beta),
            depth: node.depth,
        };
        let pack = |tt_move: Option<G::Move>| tt_move.map_or(0, PackedMove::pack);
        let tt_moves = best.tt_moves(alpha);
        let entry = Entry {
            tt_moves: [pack(tt_moves[0]), pack(tt_moves[1])],
            eval,
            stored,
            was_pv: node.was_pv,
        };
        self.shared.table.store(key, node.ply, entry);
    }

    /// Carries out the game's pruning of a whole node.
    #[inline(always)]
    fn try_pruning(&mut self, node: &mut Node<G::Move>) -> Option<Score> {
        match self.game.prune_node(node) {
            Pruning::Cutoff(score) => Some(score),
            Pruning::Razor if !node.is_pv => Some(self.quiesce::<false>(node.again(0, node.beta)))
                .filter(|&score| score < node.beta),
            Pruning::NullMove(depth) if !node.is_pv => {
                self.game.pass();
                let score =
                    -self.search::<false>(node.child(depth, node.beta - 1, node.beta, false));
                self.game.unpass();
                // A win that begins with a pass proves nothing.
                (score >= node.beta).then_some(if score::is_win(score) {
                    node.beta
                } else {
                    score
                })
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn test_singular(&mut self, node: &Node<G::Move>, mut best: Best<G::Move>) -> Singularity {
        // Extending without bound would let forcing lines swallow the iteration.
        let in_range = node.deciding_move().is_some() && (node.ply as Depth) < 2 * self.iteration;
        let Some(test) = self.game.singular(node).filter(|_| in_range) else {
            return Singularity::Extension(0);
        };
        let mut others = Node {
            depth: test.depth.max(1),
            alpha: test.threshold - 1,
            beta: test.threshold,
            is_pv: false,
            excluded: node.deciding_move(),
            ..*node
        };
        self.search_moves::<false>(&mut others, &mut best, 0);
        match others.value {
            value if value < test.threshold - test.double_margin && !node.is_pv => {
                Singularity::Extension(2 + Depth::from(value < test.threshold - test.triple_margin))
            }
            value if value < test.threshold => Singularity::Extension(1),
            value if value >= node.beta && !node.is_pv && !score::is_decided(value) => {
                Singularity::Cutoff(value)
            }
            _ => Singularity::Extension(-test.reduction),
        }
    }

    /// Searches the moves of `node`, and leaves its score in `node.value`.
    fn search_moves<const PV: bool>(
        &mut self,
        node: &mut Node<G::Move>,
        best: &mut Best<G::Move>,
        tt_extension: Depth,
    ) {
        let mut pruned = false;
        self.game.begin_moves(node);
        if let Some(ceiling) = self.game.narrow_moves(node) {
            best.stand(ceiling);
        }
        node.value = best.value();
        while let Some(mv) = self.game.next_move(node) {
            let group = self.game.veto_group(mv);
            let bar = best.bar(group, node.alpha);
            // Once a group has reached beta it will be struck, so its other moves cannot matter.
            if bar >= node.beta || node.excluded == Some(mv) {
                continue;
            }
            let Some(mut plan) = self.game.plan(node, mv) else {
                pruned = true;
                continue;
            };
            if node.deciding_move() == Some(mv) {
                plan.extension += tt_extension;
            }
            self.make(mv);
            let score = self.search_child::<PV>(node, bar, plan);
            self.conclude_move::<PV>(node, best, mv, group, score);
            if self.stopped || node.value >= node.beta {
                return;
            }
        }
        if node.value == -INFINITE {
            node.value = if pruned || node.excluded.is_some() {
                node.alpha
            } else {
                self.game.without_moves(node.ply)
            };
        }
    }

    /// Takes back `mv` and enters its score.
    #[inline(always)]
    pub(super) fn conclude_move<const PV: bool>(
        &mut self,
        node: &mut Node<G::Move>,
        best: &mut Best<G::Move>,
        mv: G::Move,
        group: Option<super::Group>,
        score: Score,
    ) {
        let change = best.record(mv, group, score);
        if PV {
            let named = self
                .game
                .name_veto(mv, self.variations.struck(node.ply + 1));
            self.variations
                .update(node.ply, change, named, best.struck());
        }
        self.game.unmake(mv);
        node.tried += 1;
        node.value = best.value();
        node.alpha = node.alpha.max(node.value);
    }

    /// The score of the move just made, exact if it lies between `bar` and the node's beta.
    #[inline(always)]
    pub(super) fn search_child<const PV: bool>(
        &mut self,
        node: &Node<G::Move>,
        bar: Score,
        plan: Plan,
    ) -> Score {
        let depth = node.depth - 1 + plan.extension;
        if !PV || node.tried > 0 {
            let reduced = (depth - plan.reduction).max(1).min(depth);
            let scout = |depth, expects_cutoff| node.child(depth, bar, bar + 1, expects_cutoff);
            let mut score =
                -self.search::<false>(scout(reduced, reduced < depth || !node.expects_cutoff));
            if score > bar && reduced < depth && !self.stopped {
                score = -self.search::<false>(scout(depth, !node.expects_cutoff));
            }
            if !PV || score <= bar || self.stopped {
                if PV {
                    self.variations.reset(node.ply + 1);
                }
                return score;
            }
        }
        -self.search::<true>(node.child(depth, bar, node.beta, false))
    }
}
