//! The argument of USI's `position` command.

use std::fmt;
use std::str::FromStr;

use crate::position::SfenWords;
use crate::{
    Color, Freezes, FreezesError, Game, IllegalTurn, Position, SfenError, Turn, UsiTurn,
    UsiTurnError,
};

/// Why text does not describe a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameTextError {
    /// The start position is bad.
    #[error(transparent)]
    Sfen(#[from] SfenError),
    /// The counts after the moves are malformed.
    #[error(transparent)]
    Freezes(#[from] FreezesError),
    /// Something other than `moves` follows the start, or anything follows the last counts.
    #[error("unexpected word \"{0}\"")]
    Unexpected(String),
    /// A word among the moves is no move.
    #[error("move {ply}: {cause}")]
    Malformed {
        /// Its place in the list, from 1.
        ply: usize,
        /// What is wrong with it.
        cause: UsiTurnError,
    },
    /// A turn breaks a rule.
    #[error("move {ply} ({turn}) is illegal: {cause}")]
    Illegal {
        /// Its place in the list, from 1.
        ply: usize,
        /// The turn.
        turn: Turn,
        /// The rule that it breaks.
        cause: IllegalTurn,
    },
    /// The counts before and after the moves disagree with the freezes played.
    #[error("the freeze counts after the moves are given as {stated} but work out as {actual}")]
    CountsDisagree {
        /// What the text says.
        stated: Freezes,
        /// The start's counts less the freezes played.
        actual: Freezes,
    },
    /// The last counts and the freezes played add up to more than [`Freezes::MAX`].
    #[error("{0} would have started with more than 99 freezes")]
    TooManyFreezes(Color),
}

/// A `position` command as it was written, with its turns not yet checked.
///
/// [`Game`] parses the same text in one step. This type is for a caller that has default freeze
/// counts of its own, or needs to know whether the extension was used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameText {
    /// The start position, with any frozen kind. Its own counts are not used.
    pub start: Position,
    /// The counts written before `moves`.
    pub start_freezes: Option<Freezes>,
    /// The turns.
    pub turns: Vec<UsiTurn>,
    /// The counts written after the moves.
    pub final_freezes: Option<Freezes>,
    /// Whether the text had an extension word or suffix.
    pub extended: bool,
}

/// Reads `startpos`, `sfen …` or a bare SFEN, and any `moves`. A leading `position` is skipped.
impl FromStr for GameText {
    type Err = GameTextError;

    fn from_str(text: &str) -> Result<Self, GameTextError> {
        let mut words = text.split_whitespace().peekable();
        words.next_if_eq(&"position");
        let sfen = SfenWords::read(&mut words)?;
        let mut parsed = Self {
            start_freezes: sfen.has_counts.then(|| sfen.position.freezes()),
            start: sfen.position,
            turns: Vec::new(),
            final_freezes: None,
            extended: sfen.extended,
        };
        if words.next_if_eq(&"moves").is_some() {
            while let Some(word) = words.next_if(|word| !word.starts_with('z')) {
                let ply = parsed.turns.len() + 1;
                let read: UsiTurn = word
                    .parse()
                    .map_err(|cause| GameTextError::Malformed { ply, cause })?;
                parsed.extended |= read.turn.freeze.is_some() || read.played_under.is_some();
                parsed.turns.push(read);
            }
            parsed.final_freezes = words.next().map(str::parse).transpose()?;
            parsed.extended |= parsed.final_freezes.is_some();
        }
        words.next().map_or(Ok(parsed), |word| {
            Err(GameTextError::Unexpected(crate::excerpt(word)))
        })
    }
}

impl GameText {
    /// Plays the turns. Where the text gives no counts, the start has `default_freezes`; failing
    /// that, three each if a move carries a freeze, and otherwise none.
    pub fn to_game(&self, default_freezes: Option<Freezes>) -> Result<Game, GameTextError> {
        let mut game = Game::new(
            self.start
                .clone()
                .with_freezes(self.counts_at_start(default_freezes)?),
        );
        for (ply, text) in (1..).zip(&self.turns) {
            let played = text
                .check(game.position())
                .and_then(|turn| game.try_play(turn));
            played.map_err(|cause| GameTextError::Illegal {
                ply,
                turn: text.turn,
                cause,
            })?;
        }
        let actual = game.position().freezes();
        match self.final_freezes {
            Some(stated) if stated != actual => {
                Err(GameTextError::CountsDisagree { stated, actual })
            }
            _ => Ok(game),
        }
    }

    fn counts_at_start(&self, default_freezes: Option<Freezes>) -> Result<Freezes, GameTextError> {
        let first = self.start.side_to_move();
        let mut freezers = self
            .turns
            .iter()
            .zip([first, !first].into_iter().cycle())
            .filter_map(|(text, color)| text.turn.freeze.map(|_| color));
        match (self.start_freezes, self.final_freezes, default_freezes) {
            (Some(counts), ..) | (None, None, Some(counts)) => Ok(counts),
            (None, Some(mut counts), _) => {
                for color in freezers {
                    if counts[color] >= Freezes::MAX {
                        return Err(GameTextError::TooManyFreezes(color));
                    }
                    counts[color] += 1;
                }
                Ok(counts)
            }
            (None, None, None) => Ok(freezers.next().map_or(Freezes::NONE, |_| Freezes::STANDARD)),
        }
    }
}

impl FromStr for Game {
    type Err = GameTextError;

    fn from_str(text: &str) -> Result<Self, GameTextError> {
        text.parse::<GameText>()?.to_game(None)
    }
}

/// The form for files: `startpos` or `sfen …`, the counts at the start, and any `moves`.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.start_words())?;
        if !self.start().is_ordinary() {
            write!(f, " {}", self.start().freezes())?;
        }
        f.write_str(&self.move_words())
    }
}

impl Game {
    /// The form to send to an engine: in a Freeze game, the counts left now come last.
    pub fn to_usi_for_engine(&self) -> String {
        let text = self.start_words() + &self.move_words();
        if self.start().is_ordinary() {
            text
        } else {
            format!("{text} {}", self.position().freezes())
        }
    }

    /// The start without its counts.
    fn start_words(&self) -> String {
        let plain = self
            .start()
            .clone()
            .with_freezes(Freezes::NONE)
            .with_frozen(None);
        let words = if plain == Position::startpos() {
            "startpos".into()
        } else {
            format!("sfen {plain}")
        };
        match self.start().frozen() {
            Some(kind) => format!("{words} z{}", kind.usi()),
            None => words,
        }
    }

    fn move_words(&self) -> String {
        let mut words = String::from(if self.turns().is_empty() {
            ""
        } else {
            " moves"
        });
        words.extend(self.turns().iter().map(|turn| format!(" {turn}")));
        words
    }
}
