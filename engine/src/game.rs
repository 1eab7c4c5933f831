//! A game: a start, the turns played since, and the rules that need them.

use crate::{Color, IllegalTurn, Position, Turn, Undo};

/// The occurrence of a position that ends the game.
pub(crate) const FINAL_OCCURRENCE: usize = 4;

/// How the rules alone end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The loser is in check and has no legal turn.
    Checkmate {
        /// Who gave the mate.
        winner: Color,
    },
    /// The loser is not in check but has no legal turn, usually because of a freeze.
    NoMove {
        /// Who moved last.
        winner: Color,
    },
    /// 千日手: a draw by the fourth occurrence of a position.
    Repetition,
    /// The loser checked on every move from the first occurrence to the fourth.
    PerpetualCheck {
        /// Who was being checked.
        winner: Color,
    },
}

impl Outcome {
    /// The winner; none for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate { winner }
            | Self::NoMove { winner }
            | Self::PerpetualCheck { winner } => Some(winner),
            Self::Repetition => None,
        }
    }
}

/// What the repetition rule remembers of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    pub(crate) key: u64,
    pub(crate) repetition_key: u64,
    /// On how many turns in a row, this one included, the side to move has been in check.
    pub(crate) checks: u32,
}

impl Visit {
    /// The visit to `position`, which follows `earlier`.
    #[inline(always)]
    pub(crate) fn new(position: &Position, earlier: &[Self]) -> Self {
        let before = earlier
            .len()
            .checked_sub(2)
            .map_or(0, |index| earlier[index].checks);
        Self {
            key: position.key(),
            repetition_key: position.repetition_key(),
            checks: if position.in_check() { before + 1 } else { 0 },
        }
    }
}

/// The result of a repetition over the last `plies` plies of `visits`, with `side` to move.
pub(crate) fn judge_repetition(visits: &[Visit], plies: usize, side: Color) -> Outcome {
    let always_checked = |visit: &Visit| visit.checks as usize >= plies / 2;
    match visits {
        [.., now] if always_checked(now) => Outcome::PerpetualCheck { winner: side },
        [.., before, _] if always_checked(before) => Outcome::PerpetualCheck { winner: !side },
        _ => Outcome::Repetition,
    }
}

/// A start position and the legal turns played from it.
///
/// It reads and writes what follows `position` in USI.
///
/// ```
/// use tsurara_engine::{Color, Game, Outcome};
///
/// let game: Game = "startpos z3Z3 moves 7g7f 3c3dzB".parse()?;
/// assert_eq!(game.position().freezes().gote, 2);
/// assert_eq!(game.to_usi_for_engine(), "startpos moves 7g7f 3c3dzB z2Z3");
///
/// let game: Game = "8k/9/6G2/9/9/9/9/9/K5R2 b - 1 z0Z1 moves 3i1i 1a2a 1i2i 2a1a 2i1izK".parse()?;
/// assert_eq!(game.outcome(), Some(Outcome::Checkmate { winner: Color::Sente }));
/// # Ok::<(), tsurara_engine::GameTextError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    start: Position,
    position: Position,
    turns: Vec<Turn>,
    undos: Vec<Undo>,
    /// One for the start and one after each turn.
    visits: Vec<Visit>,
}

impl Game {
    /// A game about to begin from `start`.
    pub fn new(start: Position) -> Self {
        let visits = vec![Visit::new(&start, &[])];
        Self {
            position: start.clone(),
            start,
            turns: Vec::new(),
            undos: Vec::new(),
            visits,
        }
    }

    /// The position before the first turn.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last turn.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The turns played, oldest first.
    pub fn turns(&self) -> &[Turn] {
        &self.turns
    }

    pub(crate) fn visits(&self) -> &[Visit] {
        &self.visits
    }

    /// Plays `turn` if the position allows it. Real records play on past a repetition, so that
    /// is no reason to refuse: a referee asks [`Game::outcome`] after every turn.
    pub fn try_play(&mut self, turn: Turn) -> Result<(), IllegalTurn> {
        self.undos.push(self.position.try_play(turn)?);
        self.turns.push(turn);
        self.visits.push(Visit::new(&self.position, &self.visits));
        Ok(())
    }

    /// The game with `turn` added, as by [`Game::try_play`].
    pub fn after(&self, turn: Turn) -> Result<Self, IllegalTurn> {
        let mut next = self.clone();
        next.try_play(turn).map(|()| next)
    }

    /// Takes back the last turn and returns it.
    pub fn undo(&mut self) -> Option<Turn> {
        self.position.undo(&self.undos.pop()?);
        self.visits.pop();
        self.turns.pop()
    }

    /// How the game has ended in the current position, if it has.
    ///
    /// Repetition ignores freezes, and comes before mate. A win by declaration is the player's
    /// to claim: see [`Position::can_declare_win`].
    pub fn outcome(&self) -> Option<Outcome> {
        let side = self.position.side_to_move();
        let key = self.position.repetition_key();
        let mut occurrences = self
            .visits
            .iter()
            .rev()
            .enumerate()
            .filter(|(_, visit)| visit.repetition_key == key);
        if let Some((plies, _)) = occurrences.nth(FINAL_OCCURRENCE - 1) {
            Some(judge_repetition(&self.visits, plies, side))
        } else if self.position.has_legal_turn() {
            None
        } else if self.position.in_check() {
            Some(Outcome::Checkmate { winner: !side })
        } else {
            Some(Outcome::NoMove { winner: !side })
        }
    }
}
