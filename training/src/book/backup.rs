//! Giving each move that stays in the book the score of the best play after it.
//!
//! A score is replaced only by one that is at least as deep, and only when the book has learnt
//! something about the position after it. So a person's deep scores survive our shallow ones.

use std::cmp::Reverse;

use tsurara_engine::book::{BookMove, twin_turn};
use tsurara_engine::search::{Score, score};

use super::draft::{Draft, is_shallow_rival};
use super::frontier::has_unlisted_move;

/// The depth of a position whose every move wins or loses by force.
const DECIDED: u32 = u32::MAX;

/// Which of a position's moves were added to the book.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listed {
    /// The best that a search of all found, so if they lose, the position is lost.
    BestMoves,
    /// Whichever somebody noted, so a loss is proved only by a full list.
    AnyMoves,
}

/// The score of a move that leads to a position worth `value` to the opponent.
fn from_child(value: Score) -> Score {
    let value = value.clamp(score::loss_in(0), score::win_in(0));
    -value + value.signum() * Score::from(score::is_decided(value))
}

/// How deeply a position is known: as deeply as the shallowest of its searched `moves`.
pub(super) fn depth_of<'a>(moves: impl IntoIterator<Item = &'a BookMove>) -> Option<u32> {
    let depth = |known: &BookMove| match known.score {
        Some(value) if score::is_decided(value) => DECIDED,
        _ => known.depth.unwrap_or(0),
    };
    moves.into_iter().map(depth).min()
}

/// A move to a position that is known deeply enough to give the move its score.
struct Link {
    parent: usize,
    row: usize,
    child: usize,
    is_twin: bool,
    depth: u32,
}

/// The score of each row of each node, if it has a searched one.
type Scores = Vec<Vec<Option<Score>>>;

fn best(scores: &Scores, node: usize) -> Option<Score> {
    scores[node].iter().copied().max().flatten()
}

impl Draft {
    fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for (parent, node) in self.nodes.iter().enumerate() {
            let moves = node.rows.iter().enumerate();
            for (row, known) in moves.filter_map(|(place, row)| Some((place, row.known()?))) {
                // Nobody knows how deep a score without a depth is, so it is left alone.
                let is_deeper = |depth: u32| {
                    let own = if known.is_searched() {
                        known.depth
                    } else {
                        Some(0)
                    };
                    depth > 0 && own.is_some_and(|own| depth.saturating_add(1) >= own)
                };
                let would_outrank = |child: usize, depth| {
                    let best = self.nodes[child].searched().filter_map(|it| it.score).max();
                    best.is_some_and(|it| is_shallow_rival(from_child(it), depth, node.searched()))
                };
                if let Some((child, is_twin)) =
                    self.find(&node.position.after_unchecked(known.turn))
                    && let Some(depth) = depth_of(self.nodes[child].searched())
                    && is_deeper(depth)
                    && (known.is_searched() || !would_outrank(child, depth))
                {
                    links.push(Link {
                        parent,
                        row,
                        child,
                        is_twin,
                        depth,
                    });
                }
            }
        }
        // Later positions first, so that one pass nearly settles a book without cycles.
        links.sort_by_key(|link| Reverse(self.nodes[link.parent].position.move_number()));
        links
    }

    fn scores(&self) -> Scores {
        let nodes = self.nodes.iter();
        nodes
            .map(|node| node.rows.iter().map(|row| row.searched()?.score).collect())
            .collect()
    }

    /// Marks the lines that were written in spite of what follows them.
    pub(super) fn note_disagreements(&mut self) {
        let scores = self.scores();
        for link in self.links() {
            let own = scores[link.parent][link.row];
            self.nodes[link.parent].rows[link.row].overruled =
                best(&scores, link.child).filter(|&value| own != Some(from_child(value)));
        }
    }

    pub(super) fn back_up(&mut self, listed: Listed) {
        while self.back_up_once(listed) {}
        self.sort_moves();
    }

    /// Whether the searched moves of `node` all lose by force, while others might not.
    fn only_seems_lost(&self, scores: &Scores, node: usize) -> bool {
        let loses = best(scores, node).is_some_and(|value| value < 0 && score::is_decided(value));
        let node = &self.nodes[node];
        loses && has_unlisted_move(&node.position, &Vec::from_iter(node.searched().cloned()))
    }

    /// Returns whether more may follow: a line that got deeper can overrule others in its turn.
    fn back_up_once(&mut self, listed: Listed) -> bool {
        let is_free = |link: &Link| self.nodes[link.parent].rows[link.row].overruled.is_none();
        let (mut free, held): (Vec<_>, Vec<_>) = self.links().into_iter().partition(is_free);
        let scores = loop {
            let (scores, count) = (settle(self.scores(), &free), free.len());
            if listed == Listed::AnyMoves {
                free.retain(|link| !self.only_seems_lost(&scores, link.child));
            }
            if free.len() == count {
                break scores;
            }
        };
        let mut is_unsettled = false;
        for link in &free {
            let new = scores[link.parent][link.row];
            let replies = self.nodes[link.child].rows.iter().zip(&scores[link.child]);
            let replies =
                replies.filter_map(|(row, score)| Some((*score, Reverse(row.known()?.turn))));
            let reply = replies.max().map(|(_, Reverse(turn))| turn);
            self.nodes[link.parent].rows[link.row].rewrite(|known| {
                if known.score == new && known.is_searched() {
                    return;
                }
                let depth =
                    known
                        .depth
                        .max(Some(if link.depth == DECIDED { 1 } else { link.depth }));
                is_unsettled |= depth != known.depth || new.is_some_and(score::is_decided);
                (known.score, known.depth) = (new, depth);
                known.reply = reply.map(|turn| if link.is_twin { twin_turn(turn) } else { turn });
            });
        }
        for link in &held {
            let overruled = &mut self.nodes[link.parent].rows[link.row].overruled;
            is_unsettled |=
                (overruled.take_if(|old| Some(*old) != best(&scores, link.child))).is_some();
        }
        is_unsettled
    }
}

/// All linked moves start as draws and are improved until none changes, so a cycle that neither
/// player wants to leave stays a draw.
fn settle(mut scores: Scores, links: &[Link]) -> Scores {
    for link in links {
        scores[link.parent][link.row] = Some(0);
    }
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for link in links {
            let new = best(&scores, link.child).map(from_child);
            changed |= std::mem::replace(&mut scores[link.parent][link.row], new) != new;
        }
    }
    scores
}
