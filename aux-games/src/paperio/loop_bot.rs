//! A simple opponent to practise against and to measure by.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Strategy;
use super::bot::Homeward;
use super::cells::Cells;
use super::game::Game;
use super::grid::Direction;
use super::player::Player;

const SIDES: std::ops::RangeInclusive<usize> = 2..=6;

/// Walks to the edge of its land, draws two sides of a random rectangle and goes home. It avoids
/// the walls and its own trail, and takes no notice of other players.
#[derive(Clone, Debug)]
pub struct LoopBot {
    rng: ChaCha8Rng,
    /// The rest of the rectangle, last step first.
    steps: Vec<Direction>,
}

impl LoopBot {
    /// The same seed draws the same rectangles.
    pub fn new(seed: u64) -> Self {
        Self {
            rng: ChaCha8Rng::seed_from_u64(seed),
            steps: Vec::new(),
        }
    }

    /// Goes towards the nearest cell that is not its own, with a new rectangle in mind.
    fn leave(&mut self, me: &Player) -> Option<Direction> {
        let outward = Homeward::new(Cells::BOARD - me.land, Cells::EMPTY);
        let out = outward.turn(me.cell, me.direction, &Cells::EMPTY)?;
        let across = 2 * usize::from(out.is_horizontal()) + self.rng.random_range(0..2);
        self.steps = vec![Direction::ALL[across]; self.rng.random_range(SIDES)];
        (self.steps).extend(vec![out; self.rng.random_range(SIDES) - 1]);
        Some(out)
    }

    fn go_round(&mut self, me: &Player) -> Option<Direction> {
        let is_open = |turn: Direction| {
            let next = me.cell.step(turn);
            next.is_on_board() && !me.exposed.contains(next)
        };
        while let Some(turn) = self.steps.pop() {
            if is_open(turn) && me.direction != Some(turn.reversed()) {
                return Some(turn);
            }
        }
        Homeward::of(me).turn(me.cell, me.direction, &me.exposed)
    }
}

impl Strategy for LoopBot {
    fn choose(&mut self, game: &Game, seat: usize) -> Option<Direction> {
        let me = game.players.get(seat)?;
        let turn = if me.trail.is_empty() {
            self.leave(me)
        } else {
            self.go_round(me)
        };
        turn.or_else(|| Direction::after(me.direction).find(|&to| me.cell.step(to).is_on_board()))
    }
}
