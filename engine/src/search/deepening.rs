//! The root: iterative deepening, aspiration windows, MultiPV and when to stop.

use std::cmp::Reverse;

use super::score::{self, Bound, Depth, INFINITE, MAX_PLY, Score};
use super::worker::{Request, Worker};
use super::{Line, Node, Plan, Report, SearchGame};

const MAX_DEPTH: Depth = MAX_PLY as Depth - 8;
/// Shallower scores swing too much for a narrow window.
const ASPIRATION_DEPTH: Depth = 4;
/// A proved result ends the search once the depth is twice its length and this much more, which
/// leaves room to find a quicker one.
const PROOF_MARGIN: Depth = 4;
/// On a clock, an only move is searched just deep enough to give a score and a line.
const ONLY_MOVE_DEPTH: Depth = 4;

// How much of its time a move deserves, as factors around 1.
/// By the number of iterations for which the best move has stood.
const BY_STABILITY: [f64; 6] = [1.6, 1.3, 1.1, 1.0, 0.9, 0.8];
/// The factor is this less the best move's share of the nodes.
const EFFORT_BASE: f64 = 1.6;
/// A fall of this many aspiration windows since the last iteration doubles the time.
const ALARMING_FALL: f64 = 8.0;

struct RootMove<M> {
    mv: M,
    /// The last result that was not a fail low.
    line: Line<M>,
    /// What the current pass sorts by: the score, if the move beat alpha in it or it is the first.
    rank: Score,
    nodes: u64,
}

impl<G: SearchGame> Worker<'_, G> {
    /// Searches deeper and deeper until a limit is reached.
    pub(super) fn deepen(
        &mut self,
        on_progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Report<G::Move> {
        let unsearched = |mv| RootMove {
            mv,
            line: Line {
                score: 0,
                bound: Bound::Exact,
                depth: 0,
                moves: vec![mv],
            },
            rank: -INFINITE,
            nodes: 0,
        };
        let mut moves: Vec<_> = self.game.root_moves().into_iter().map(unsearched).collect();
        let line_count = self.shared.limits.multipv.max(1).min(moves.len());
        let last_depth = self
            .shared
            .limits
            .depth
            .unwrap_or(MAX_DEPTH)
            .clamp(1, MAX_DEPTH);
        let (mut completed, mut stability) = (0, 0);

        while completed < last_depth && line_count > 0 && !self.stopped {
            self.iteration = completed + 1;
            let (previous_move, previous_score) = (moves[0].mv, moves[0].line.score);
            for index in 0..line_count {
                self.aspire(&mut moves[index..]);
                if self.stopped {
                    break;
                }
                moves[..=index].sort_by_key(|root| Reverse(root.line.score));
            }
            if self.stopped {
                break;
            }
            completed = self.iteration;
            if self.id == 0 {
                on_progress(&self.report(&moves[..line_count], completed));
                stability = if moves[0].mv == previous_move {
                    stability + 1
                } else {
                    0
                };
                let difficulty = self.difficulty(&moves[0], stability, previous_score);
                self.stopped = self.is_done(&moves, line_count, difficulty);
            }
        }
        if let Some(root) = moves.first_mut().filter(|root| root.line.depth == 0) {
            self.game.make(root.mv);
            root.line.moves[0] = self.game.name_veto(root.mv, None);
            self.game.unmake(root.mv);
        }
        self.report(&moves[..line_count], completed)
    }

    fn report(&mut self, moves: &[RootMove<G::Move>], depth: Depth) -> Report<G::Move> {
        let searched = moves
            .iter()
            .enumerate()
            .filter(|(index, root)| *index == 0 || root.line.depth > 0);
        Report {
            lines: searched.map(|(_, root)| root.line.clone()).collect(),
            depth,
            selective_depth: self.selective_depth,
            nodes: self.publish_nodes(),
            elapsed: self.shared.started.elapsed(),
            hash_permille: self.shared.table.permille_full(),
        }
    }

    fn difficulty(&self, best: &RootMove<G::Move>, stability: usize, previous_score: Score) -> f64 {
        let effort = best.nodes as f64 / self.nodes.max(1) as f64;
        let fall =
            f64::from(previous_score - best.line.score) / f64::from(G::ASPIRATION) / ALARMING_FALL;
        BY_STABILITY[stability.min(BY_STABILITY.len() - 1)]
            * (EFFORT_BASE - effort)
            * (1.0 + fall.clamp(0.0, 1.0))
    }

    fn is_done(&self, moves: &[RootMove<G::Move>], line_count: usize, difficulty: f64) -> bool {
        let proved = |root: &RootMove<G::Move>| {
            score::mate_plies(root.line.score)
                .is_some_and(|plies| self.iteration >= 2 * plies.abs() + PROOF_MARGIN)
        };
        moves[..line_count].iter().all(proved)
            || self.shared.clock().is_some_and(|(start, budget)| {
                let forced =
                    budget.is_on_clock() && moves.len() == 1 && self.iteration >= ONLY_MOVE_DEPTH;
                forced || !budget.allows_iteration(start.elapsed(), difficulty)
            })
    }

    /// Brings the best of `moves` to the front with an exact score, widening the window as needed.
    fn aspire(&mut self, moves: &mut [RootMove<G::Move>]) {
        let guess = moves[0].line.score;
        // Threads with different windows drift apart, and so fill the table for one another.
        let mut margin =
            G::ASPIRATION + (self.id % 8) as Score * G::ASPIRATION / 8 + guess.abs() / 16;
        let (mut alpha, mut beta) = (-INFINITE, INFINITE);
        if self.iteration >= ASPIRATION_DEPTH && !score::is_decided(guess) {
            (alpha, beta) = (
                (guess - margin).max(-INFINITE),
                (guess + margin).min(INFINITE),
            );
        }
        let mut rises = 0;
        loop {
            let depth = self.iteration - self.game.fail_high_reduction().min(rises);
            let score = self.search_root(moves, depth.max(1), alpha, beta);
            moves.sort_by_key(|root| Reverse(root.rank));
            margin += margin / 2 + 1;
            let bound = Bound::of(score, alpha, beta);
            // A proof is looked for at the full depth, so that it is not lost again.
            rises = (rises + 1) * Depth::from(bound == Bound::Lower && !score::is_decided(score));
            match bound {
                _ if self.stopped => return,
                Bound::Exact => return,
                Bound::Upper if score::is_loss(score) => alpha = -INFINITE,
                Bound::Lower if score::is_win(score) => beta = INFINITE,
                Bound::Upper => alpha = (score - margin).max(-INFINITE),
                Bound::Lower => beta = (score + margin).min(INFINITE),
            }
        }
    }

    /// Whether the root move just made is far enough above the others to be considered.
    fn clears_margin(&mut self, node: &Node<G::Move>, margin: Score, plan: Plan) -> bool {
        let bar = (node.alpha + margin).min(score::MAX_EVAL);
        margin == 0
            || node.tried == 0
            || score::is_decided(node.value)
            || self.search_child::<false>(node, bar, plan) > bar
    }

    fn search_root(
        &mut self,
        moves: &mut [RootMove<G::Move>],
        depth: Depth,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let request = Request {
            ply: 0,
            depth,
            alpha,
            beta,
            expects_cutoff: false,
        };
        let mut node = self.node::<true>(request, None);
        if G::EVALUATES_INNER_NODES && !self.game.must_answer() {
            node.eval = Some(self.game.evaluate());
        }
        self.game.prune_node(&mut node);
        node.depth = depth;
        moves.iter_mut().for_each(|root| root.rank = -INFINITE);
        for root in moves {
            let plan = self.game.plan(&node, root.mv).unwrap_or_default();
            let nodes_before = self.nodes;
            let margin = self.game.root_margin(root.mv);
            self.make(root.mv);
            let score = match self.clears_margin(&node, margin, plan) {
                true => self.search_child::<true>(&node, node.alpha, plan),
                false => -INFINITE,
            };
            if score > node.alpha && !self.stopped {
                root.rank = score;
                (root.line.score, root.line.depth) = (score, self.iteration);
                root.line.bound = Bound::of(score, node.alpha, beta);
                root.line.moves.clear();
                root.line
                    .moves
                    .push(self.game.name_veto(root.mv, self.variations.struck(1)));
                root.line.moves.extend_from_slice(self.variations.line(1));
                node.alpha = score;
            } else if self.iteration == 1 && !self.stopped {
                // At this depth a bound is nearly the score, which is a better order than none.
                root.rank = score;
            }
            self.game.unmake(root.mv);
            root.nodes += self.nodes - nodes_before;
            node.tried += 1;
            node.value = node.value.max(score);
            if self.stopped || score >= beta {
                break;
            }
        }
        node.value
    }
}
