//! Counting the turns of the game tree, to test and time move generation.
//!
//! ```
//! use tsurara_engine::perft::{Leaves, perft};
//!
//! assert_eq!(perft(&"startpos".parse()?, 3, Leaves::Counted), 25_470);
//! assert_eq!(perft(&"startpos z3Z3".parse()?, 2, Leaves::Counted), 25_200);
//! # Ok::<(), tsurara_engine::SfenError>(())
//! ```

use crate::movegen::Counter;
use crate::{Kind, MoveList, Position, Selection, Turn, cpu};

/// How the last ply is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaves {
    /// By the sizes of the sets of destinations.
    Counted,
    /// By writing every move to a list.
    Listed,
}

/// The number of sequences of `depth` legal turns. Repetition ends none of them.
pub fn perft(position: &Position, depth: u8, leaves: Leaves) -> u64 {
    let mut position = position.clone();
    let mut lists = vec![MoveList::new(); depth.into()];
    match (depth, leaves) {
        (0, _) => 1,
        (1, _) => position.legal_turns().len() as u64,
        (_, Leaves::Counted) => walk::<false>(&mut position, &mut lists),
        (_, Leaves::Listed) => walk::<true>(&mut position, &mut lists),
    }
}

/// Counts to the depth of `lists`, which has one list a ply and at least two.
fn walk<const LISTED: bool>(position: &mut Position, lists: &mut [MoveList]) -> u64 {
    let Some((moves, deeper)) = lists.split_first_mut() else {
        return 1;
    };
    position.generate(Selection::All, moves);
    let mut total = count_below::<LISTED>(position, moves.into_iter().map(Turn::from), deeper);
    if position.can_freeze() {
        for mv in moves.into_iter().chain(position.mating_pawn_drop()) {
            let turns = Kind::ALL.into_iter().map(|kind| mv.freezing(kind));
            total += count_below::<LISTED>(position, turns, deeper);
        }
    }
    total
}

fn count_below<const LISTED: bool>(
    position: &mut Position,
    turns: impl Iterator<Item = Turn>,
    lists: &mut [MoveList],
) -> u64 {
    cpu::fast(
        #[inline(always)]
        move || {
            let mut total = 0;
            for turn in turns {
                let undo = position.play_inline(turn);
                total += match lists {
                    [last] => count_leaves::<LISTED>(position, last),
                    _ => walk::<LISTED>(position, lists),
                };
                position.undo(&undo);
            }
            total
        },
    )
}

#[inline(always)]
fn count_leaves<const LISTED: bool>(position: &Position, list: &mut MoveList) -> u64 {
    let moves = if LISTED {
        list.clear();
        position.emit_all(list);
        std::hint::black_box(list).len() as u64
    } else {
        let mut counter = Counter(0);
        position.emit_all(&mut counter);
        counter.0.into()
    };
    if position.can_freeze() {
        moves + (moves + u64::from(position.mating_pawn_drop().is_some())) * Kind::COUNT as u64
    } else {
        moves
    }
}
