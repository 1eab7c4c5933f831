//! Where a book should grow next, by drop-out expansion.
//!
//! A line costs little for a ply of the best move or of one that people play, and more for any
//! other, the more it gives up. So the book is deep along good lines and wide near the start. A
//! player who uses the book keeps to the best moves but must be ready for worse ones, so each line
//! is costed once for either player, and the cheapest lines that leave the book come first.
//!
//! That leaves the best line itself short: each search moves the scores, and a move that nothing
//! has followed up takes the lead. So a book can also grow along its main lines alone.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use tsurara_engine::book::BookMove;
use tsurara_engine::search::{Score, score};
use tsurara_engine::{Color, Move, Position, Turn};

use super::Growth;
use super::backup::depth_of;
use super::draft::Draft;

/// The cost of a ply that people play, and of each halving of their games that it brings.
const PLAYED_COST: u64 = 1;
const RARITY_COST: u64 = 4;
/// Any other ply costs 1 and this part of the line so far, so the best lines go furthest.
const PLY_DIVISOR: u64 = 12;
/// What is added for a move that is not the best, and for leaving people's lines.
const DETOUR_COST: u64 = 15;
const NOVELTY_COST: u64 = 35;
/// The cost of each point given up by the book's user, and by the opponent.
const OWN_LOSS_COST: u64 = 4;
const OPPONENT_LOSS_COST: u64 = 1;
/// A line on which either player is this far ahead needs no book.
const LOPSIDED: Score = 900;

/// A position that needs more moves.
pub(super) struct Task {
    pub(super) position: Position,
    /// The moves that were searched before.
    pub(super) known: Vec<BookMove>,
    /// Whether it needs the best of the other moves, and not only those that people play.
    pub(super) widen: bool,
    /// The depth of the move that leads here.
    pub(super) parent_depth: Option<u32>,
}

/// Up to `count` positions to search, the most urgent first.
pub(super) fn select(draft: &Draft, growth: &Growth, count: usize) -> Vec<Task> {
    let mut reached = vec![(growth.root.clone(), None)];
    let mut queue: BinaryHeap<_> = [0, 1].map(|user| Reverse((0, 0, user))).into();
    let (mut visited, mut chosen, mut tasks) = (HashSet::new(), HashSet::new(), Vec::new());
    while tasks.len() < count
        && let Some(Reverse((cost, index, user))) = queue.pop()
    {
        let (position, parent_depth) = reached[index].clone();
        if !visited.insert((position.key(), user)) || !position.has_legal_turn() {
            continue;
        }
        let known = draft.searched(&position);
        let mut has_leaf = false;
        for (place, next_move) in known.iter().enumerate() {
            let next = position.after_unchecked(next_move.turn);
            let is_leaf = !draft.is_searched(&next);
            has_leaf |= is_leaf;
            let step = if let Some(plies) = growth.main_lines {
                (cost + 1 < plies.into() && is_main(growth, &position, place, next_move))
                    .then_some(1)
            } else {
                // Every bare first move gets a position of its own, however poor it looks.
                let is_free = is_leaf && index == 0 && next_move.turn.freeze.is_none();
                let is_own = position.side_to_move() == Color::ALL[user];
                step_cost(growth, &position, cost, [&known[0], next_move], is_own)
                    .map(|step| step * u64::from(!is_free))
            };
            if let Some(step) = step {
                queue.push(Reverse((cost + step, reached.len(), user)));
                reached.push((next, next_move.depth));
            }
        }
        // Scores move as lines grow. One move that only a search has judged stands for all the
        // unlisted ones, which might otherwise be better than any that is listed.
        let is_within_reach = depth_of(&known).is_none_or(|depth| depth <= growth.reach());
        let widen = !has_leaf && is_within_reach && has_unlisted_move(&position, &known);
        let mut played = growth.played.moves(&position).iter();
        let lacks_played = played.any(|it| known.iter().all(|known| known.turn != it.turn));
        if (widen || lacks_played) && chosen.insert(position.key()) {
            tasks.push(Task {
                position,
                known,
                widen,
                parent_depth,
            });
        }
    }
    tasks
}

/// Whether `next`, which has this `place` among the moves of `position`, carries on a main line:
/// best play after a first move that is good or that people play.
fn is_main(growth: &Growth, position: &Position, place: usize, next: &BookMove) -> bool {
    let is_played = || (growth.played.moves(position).iter()).any(|it| it.turn == next.turn);
    let is_first = position.key() == growth.root.key();
    next.score.is_some_and(|value| value.abs() <= LOPSIDED)
        && (place == 0 || (is_first && (place < growth.width || is_played())))
}

/// The cost of `next`, or none if the line is not worth following.
fn step_cost(
    growth: &Growth,
    position: &Position,
    so_far: u64,
    [best, next]: [&BookMove; 2],
    is_own: bool,
) -> Option<u64> {
    let value = next.score.filter(|&value| !score::is_decided(value))?;
    let played = growth.played.moves(position);
    if let Some(this) = played.iter().find(|it| it.turn == next.turn) {
        let games: u64 = played.iter().map(|it| it.games).sum();
        return Some(PLAYED_COST + RARITY_COST * u64::from((games / this.games).ilog2()));
    }
    let rate = if is_own {
        OWN_LOSS_COST
    } else {
        OPPONENT_LOSS_COST
    };
    let loss = u64::from(best.score?.abs_diff(value)) * rate;
    let excess = u64::from((value.abs() - LOPSIDED).max(0).unsigned_abs());
    let detour = DETOUR_COST * u64::from(next.turn != best.turn);
    let novelty = NOVELTY_COST * u64::from(!played.is_empty());
    Some(1 + so_far / PLY_DIVISOR + detour + novelty + loss + excess)
}

/// The moves that decline a promotion which is never worse in an opening, and is what people play.
pub(super) fn declined_promotions(position: &Position) -> Vec<Move> {
    (position.legal_moves().into_iter())
        .filter(|&mv| position.declined_promotion(mv).is_some())
        .collect()
}

/// A move's freezes count as one, as they do in the search.
pub(super) fn has_unlisted_move(position: &Position, known: &[BookMove]) -> bool {
    let declined = declined_promotions(position);
    let is_listed = |mv, freezes| {
        let is_it = |turn: Turn| turn.mv == mv && turn.freeze.is_some() == freezes;
        declined.contains(&mv) || known.iter().any(|known| is_it(known.turn))
    };
    (position.legal_moves().into_iter())
        .any(|mv| !is_listed(mv, false) || !is_listed(mv, position.can_freeze()))
}
