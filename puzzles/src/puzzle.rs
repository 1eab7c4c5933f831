//! A puzzle, its JSON Lines form, and the set that ships with the program.

use std::fmt;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use tsurara_engine::{Game, GameTextError, Position, Turn};

use crate::symmetry;

/// The version of the JSON Lines form.
const VERSION: u32 = 1;
const MAX_ID_BYTES: usize = 64;
const MAX_GRADE: u8 = 5;

/// Something that happens in a puzzle's solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Theme {
    /// Without its freezes the attacker has no mate as short.
    NeedsFreeze,
    /// The last move is a pawn drop, which may mate only with a freeze.
    PawnDropMate,
    /// The longest defence spends a freeze.
    DefenderFreezes,
    /// The defender takes a piece that has just checked.
    Sacrifice,
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::NeedsFreeze => "needs a freeze",
            Self::PawnDropMate => "pawn-drop mate",
            Self::DefenderFreezes => "the defender freezes",
            Self::Sacrifice => "sacrifice",
        })
    }
}

/// A position in which sente mates, with only one move at each turn that does so soonest.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// Ten hexadecimal digits that depend on the position alone. Its mirror image has the same.
    pub id: String,
    /// Where it starts.
    pub position: Position,
    /// The shortest mate against the longest defence.
    pub solution: Vec<Turn>,
    /// From 1, the easiest, to 5.
    pub grade: u8,
    /// What happens in the solution.
    pub themes: Vec<Theme>,
    /// The game and move that it comes from.
    pub source: Option<String>,
}

/// Why a line of text is not a puzzle.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// It is not the JSON of a puzzle.
    #[error("not a puzzle: {0}")]
    Json(#[from] serde_json::Error),
    /// A later release wrote it.
    #[error("the puzzle has format version {0}, but this release reads version {VERSION}")]
    Version(u32),
    /// The position is impossible, or the solution breaks a rule.
    #[error(transparent)]
    Game(#[from] GameTextError),
    /// The id is not a few letters and digits, which a file name needs, or the grade is not 1 to 5.
    #[error("the puzzle's {0} is out of range")]
    Field(&'static str),
    /// The solution is legal but is no mate by the side to move.
    #[error("the solution does not end in mate")]
    NoMate,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    id: String,
    sfen: String,
    plies: usize,
    solution: Vec<String>,
    grade: u8,
    themes: Vec<Theme>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

impl Puzzle {
    pub(crate) fn new(
        position: Position,
        solution: Vec<Turn>,
        grade: u8,
        themes: Vec<Theme>,
    ) -> Self {
        Self {
            id: symmetry::id(&position),
            position,
            solution,
            grade,
            themes,
            source: None,
        }
    }

    /// How many plies the mate takes.
    pub fn plies(&self) -> u32 {
        self.solution.len() as u32
    }

    /// The puzzle as one line of JSON, without a line break.
    pub fn to_json(&self) -> String {
        let stored = Stored {
            version: VERSION,
            id: self.id.clone(),
            sfen: self.position.to_string(),
            plies: self.solution.len(),
            solution: self.solution.iter().map(Turn::to_string).collect(),
            grade: self.grade,
            themes: self.themes.clone(),
            source: self.source.clone(),
        };
        serde_json::to_string(&stored).expect("strings and numbers always serialise")
    }

    /// Reads what [`Puzzle::to_json`] wrote, and checks that the solution is legal and mates.
    pub fn from_json(line: &str) -> Result<Self, PuzzleError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let Header { version } = serde_json::from_str(line)?;
        if version != VERSION {
            return Err(PuzzleError::Version(version));
        }
        let stored: Stored = serde_json::from_str(line)?;
        let plain = stored.id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !plain || !(1..=MAX_ID_BYTES).contains(&stored.id.len()) {
            return Err(PuzzleError::Field("id"));
        } else if !(1..=MAX_GRADE).contains(&stored.grade) {
            return Err(PuzzleError::Field("grade"));
        }
        let game: Game = format!("{} moves {}", stored.sfen, stored.solution.join(" ")).parse()?;
        let end = game.position();
        if game.turns().len().is_multiple_of(2) || !end.in_check() || end.has_legal_turn() {
            return Err(PuzzleError::NoMate);
        }
        Ok(Self {
            id: stored.id,
            position: game.start().clone(),
            solution: game.turns().to_vec(),
            grade: stored.grade,
            themes: stored.themes,
            source: stored.source,
        })
    }
}

/// The Freeze puzzles that come with the program, shortest first.
///
/// ```
/// let first = &tsurara_puzzles::shipped()[0];
/// assert_eq!((first.plies(), first.grade), (1, 1));
/// ```
pub fn shipped() -> &'static [Puzzle] {
    static SHIPPED: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
        let lines = include_str!("../data/puzzles.jsonl").lines();
        lines
            .map(|line| Puzzle::from_json(line).expect("the tests read every one"))
            .collect()
    });
    &SHIPPED
}
