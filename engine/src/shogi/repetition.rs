//! Repetition as the search sees it.

use crate::game::{FINAL_OCCURRENCE, Visit, judge_repetition};
use crate::search::{Score, score};
use crate::{Game, Outcome, Position};

/// A win by the opponent's perpetual check depends on the path, while the table does not, so it
/// scores just below the proved wins and is never announced as a mate.
const PERPETUAL_CHECK: Score = score::MAX_EVAL - 1000;
/// Enough filter slots for each position that a stray hit, which costs a scan, is rare.
const SLOTS_PER_VISIT: usize = 16;

/// The positions of the game so far and of the line being searched.
pub(super) struct Trail {
    visits: Vec<Visit>,
    /// How many visits have each value of a key's low bits, so that most nodes need no scan.
    filter: Vec<u32>,
    /// The number of visits at the root.
    root: usize,
    /// The first visit after each pass on the line. Nothing before a pass counts after it.
    passes: Vec<usize>,
}

impl Trail {
    pub(super) fn new() -> Self {
        Self {
            visits: Vec::new(),
            filter: Vec::new(),
            root: 0,
            passes: Vec::with_capacity(score::MAX_PLY),
        }
    }

    pub(super) fn start(&mut self, game: &Game) {
        self.root = game.visits().len();
        self.filter.clear();
        self.filter.resize(
            ((self.root + score::MAX_PLY) * SLOTS_PER_VISIT).next_power_of_two(),
            0,
        );
        self.visits.clear();
        self.visits.reserve(self.root + score::MAX_PLY + 1);
        game.visits().iter().for_each(|&visit| self.add(visit));
    }

    #[inline(always)]
    fn slot(&self, visit: &Visit) -> usize {
        visit.repetition_key as usize & (self.filter.len() - 1)
    }

    #[inline(always)]
    fn add(&mut self, visit: Visit) {
        let slot = self.slot(&visit);
        self.filter[slot] += 1;
        self.visits.push(visit);
    }

    #[inline(always)]
    pub(super) fn push(&mut self, position: &Position) {
        self.add(Visit::new(position, &self.visits));
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) {
        if let Some(visit) = self.visits.pop() {
            let slot = self.slot(&visit);
            self.filter[slot] -= 1;
        }
    }

    pub(super) fn push_pass(&mut self, position: &Position) {
        self.passes.push(self.visits.len());
        self.push(position);
    }

    pub(super) fn pop_pass(&mut self) {
        self.passes.pop();
        self.pop();
    }

    /// The score of `position`, the last one pushed, if repetition decides it.
    #[inline(always)]
    pub(super) fn verdict(&self, position: &Position) -> Option<Score> {
        let now = self.visits.last()?;
        if self.filter[self.slot(now)] > 1 {
            self.scan(now, position)
        } else {
            None
        }
    }

    /// The fourth occurrence is final. So is an earlier one that the players have just shown they
    /// can repeat: within the searched line, with the same freeze state.
    fn scan(&self, now: &Visit, position: &Position) -> Option<Score> {
        let last = self.visits.len() - 1;
        let earliest = self.passes.last().copied().unwrap_or(0);
        let (_, index) = (earliest..last)
            .rev()
            .skip(1)
            .step_by(2)
            .filter(|&index| self.visits[index].repetition_key == now.repetition_key)
            .zip(2..)
            .map(|(index, occurrence)| (occurrence, index))
            .find(|&(occurrence, index)| {
                occurrence == FINAL_OCCURRENCE
                    || (index + 1 >= self.root && self.visits[index].key == now.key)
            })?;
        let side = position.side_to_move();
        Some(match judge_repetition(&self.visits, last - index, side) {
            Outcome::PerpetualCheck { winner } if winner == side => PERPETUAL_CHECK,
            Outcome::PerpetualCheck { .. } => -PERPETUAL_CHECK,
            _ => 0,
        })
    }
}
