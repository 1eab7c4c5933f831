//! A plain search of every check and every evasion, as a second opinion on short mates.
//!
//! It shares nothing with the solver but the rules: it names each freeze, compares whole
//! positions, and knows no dominance. It ignores repetition, which takes twelve plies to matter.
//!
//! ```
//! use tsurara_puzzles::exhaustive::Exhaustive;
//!
//! let position = "8k/9/9/9/9/9/9/6p2/K5R2 b - 1 z0Z1".parse()?;
//! let mate = Exhaustive::new(10_000).shortest(&position, 3)?.expect("a mate");
//! assert_eq!((mate.plies, format!("{:?}", mate.first_turns)), (1, "[3i1izK]".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::HashMap;

use tsurara_engine::{Kind, Move, MoveList, Position, Selection, Turn};

use crate::{Puzzle, Theme};

/// The search needed more nodes than it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the position is too rich for an exhaustive search")]
pub struct OutOfNodes;

/// The length of the shortest mates, and every way to start one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shortest {
    /// How many plies the mate takes against the longest defence.
    pub plies: u32,
    /// Every first turn that mates in `plies`.
    pub first_turns: Vec<Turn>,
}

/// A search with its budget, and the answers that it has found so far.
pub struct Exhaustive {
    nodes_left: u64,
    /// By the position's key and the plies left, whose parity says who attacks.
    known: HashMap<(u64, u32), bool>,
}

impl Exhaustive {
    /// A search that gives up after `nodes` positions in all.
    pub fn new(nodes: u64) -> Self {
        Self {
            nodes_left: nodes,
            known: HashMap::new(),
        }
    }

    /// The shortest mate by the side to move, if there is one within `max_plies`.
    pub fn shortest(
        &mut self,
        position: &Position,
        max_plies: u32,
    ) -> Result<Option<Shortest>, OutOfNodes> {
        let mut position = position.clone();
        for plies in (1..=max_plies).step_by(2) {
            let mut first_turns = Vec::new();
            for turn in position.legal_turns() {
                if position.gives_check(turn.mv) && self.mates_after(&mut position, turn, plies)? {
                    first_turns.push(turn);
                }
            }
            if !first_turns.is_empty() {
                return Ok(Some(Shortest { plies, first_turns }));
            }
        }
        Ok(None)
    }

    /// Whether `puzzle` is as it says: its solution is a shortest mate against a longest defence,
    /// no other move is as quick at any turn, and it needs a freeze exactly if it has that theme.
    pub fn confirms(&mut self, puzzle: &Puzzle) -> Result<bool, OutOfNodes> {
        let mut position = puzzle.position.clone();
        for (pair, left) in puzzle
            .solution
            .chunks(2)
            .zip((1..=puzzle.plies()).rev().step_by(2))
        {
            let agrees = self.shortest(&position, left)?.is_some_and(|truth| {
                truth.plies == left
                    && truth.first_turns.contains(&pair[0])
                    && truth.first_turns.iter().all(|turn| turn.mv == pair[0].mv)
            });
            if !agrees || pair.iter().any(|&turn| position.try_play(turn).is_err()) {
                return Ok(false);
            }
        }
        let mut freezes = puzzle.position.freezes();
        freezes[puzzle.position.side_to_move()] = 0;
        let unarmed = self.shortest(
            &puzzle.position.clone().with_freezes(freezes),
            puzzle.plies(),
        )?;
        Ok(unarmed.is_none() == puzzle.themes.contains(&Theme::NeedsFreeze))
    }

    /// Whether it is mate within `plies`, counting `turn`. The attacker moves when they are odd.
    fn mates_after(
        &mut self,
        position: &mut Position,
        turn: Turn,
        plies: u32,
    ) -> Result<bool, OutOfNodes> {
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(OutOfNodes)?;
        let undo = position.play_unchecked(turn);
        let mates = self.mates(position, plies - 1);
        position.undo(&undo);
        mates
    }

    fn mates(&mut self, position: &mut Position, plies: u32) -> Result<bool, OutOfNodes> {
        if plies == 0 {
            return Ok(!position.has_legal_turn());
        } else if let Some(&mates) = self.known.get(&(position.key(), plies)) {
            return Ok(mates);
        }
        let attacking = plies % 2 == 1;
        let mut mates = !attacking;
        for turn in turns(
            position,
            if attacking {
                Selection::Checks
            } else {
                Selection::All
            },
        ) {
            if self.mates_after(position, turn, plies)? == attacking {
                mates = attacking;
                break;
            }
        }
        self.known.insert((position.key(), plies), mates);
        Ok(mates)
    }
}

/// The selected moves, bare and with each freeze. Kinds that could not move anyway count once.
fn turns(position: &mut Position, selection: Selection) -> Vec<Turn> {
    let mut moves = MoveList::new();
    position.generate(selection, &mut moves);
    let mut turns: Vec<Turn> = moves.iter().map(|&mv| mv.into()).collect();
    if position.can_freeze() {
        for mv in moves.into_iter().chain(position.mating_pawn_drop()) {
            turns.extend(kinds_worth_naming(position, mv).map(|kind| mv.freezing(kind)));
        }
    }
    turns
}

fn kinds_worth_naming(position: &mut Position, mv: Move) -> impl Iterator<Item = Kind> + use<> {
    let undo = position.play_unchecked(mv.freezing(Kind::King));
    let movable = position.clone().with_frozen(None).movable_kinds();
    position.undo(&undo);
    // Naming a kind that has a move is never worse than naming one that has none.
    movable
        .kinds()
        .chain(movable.is_empty().then_some(Kind::King))
}
