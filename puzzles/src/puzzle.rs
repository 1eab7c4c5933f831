//! A puzzle, its JSON Lines form, and the set that ships with the program.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use tsurara_engine::{Game, GameTextError, Position, Turn};
use tsurara_kifu::{Language, Localized};

use crate::symmetry;
use crate::threat::after_pass;

/// The versions of the JSON Lines form: of a plain mate, and of every other puzzle.
const MATE_VERSION: u32 = 1;
const VERSION: u32 = 2;
const MAX_ID_BYTES: usize = 64;
const MAX_GRADE: u8 = 5;

/// What the solver of a puzzle is asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Task {
    /// A freeze that wins, where no bare move does.
    WinningFreeze,
    /// A freeze that saves the game, where every bare move loses.
    SavingFreeze,
    /// A move that parries the opponent's freeze.
    Guard,
    /// A mate by continuous checks.
    #[default]
    Mate,
    /// Any move that is about as good as the best, where a game had a mistake.
    BetterMove,
}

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
    /// Any kind may be named: the point is that a frozen player cannot freeze.
    DeniesFreeze,
}

/// What a puzzle that is not a mate has besides its solution.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tactic {
    /// The first turns that are right.
    pub(crate) answers: Vec<Turn>,
    /// A wrong first turn and its refutation.
    pub(crate) foil: Vec<Turn>,
    /// What the opponent would do after a pass.
    pub(crate) threat: Vec<Turn>,
    /// The chances in percent after the solution, and after the foil.
    pub(crate) chances: [i32; 2],
}

/// What a puzzle of the course teaches.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lesson {
    /// In Japanese.
    pub ja: String,
    /// In English.
    pub en: String,
}

/// A position with a task for the side to move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub struct Puzzle {
    /// Letters and digits that depend on the position alone. Its mirror image has the same.
    pub id: String,
    /// Where it starts.
    pub position: Position,
    /// What to look for.
    pub task: Task,
    /// The shortest mate against the longest defence, or else the answer and what follows it.
    pub solution: Vec<Turn>,
    /// From 1, the easiest, to 5.
    pub grade: u8,
    /// What happens in the solution.
    pub themes: Vec<Theme>,
    /// The game and move that it comes from.
    pub source: Option<String>,
    /// What it teaches, if it is part of the course.
    pub lesson: Option<Lesson>,
    pub(crate) tactic: Tactic,
}

/// Why a line of text is not a puzzle.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// It is not the JSON of a puzzle.
    #[error("not a puzzle: {0}")]
    Json(#[from] serde_json::Error),
    /// A later release wrote it.
    #[error("the puzzle has format version {0}, but this release reads up to {VERSION}")]
    Version(u32),
    /// The position is impossible, or a line breaks a rule.
    #[error(transparent)]
    Game(#[from] GameTextError),
    /// A field has a value that no puzzle has, such as an id that could not name a file.
    #[error("the puzzle's {0} is out of range")]
    Field(&'static str),
    /// The solution is legal but is no mate by the side to move.
    #[error("the solution does not end in mate")]
    NoMate,
}

impl Localized for PuzzleError {
    fn in_japanese(&self) -> String {
        match self {
            Self::Json(cause) => format!("問題の形式ではありません: {cause}"),
            Self::Version(found) => format!("形式が版{found}です（読めるのは版{VERSION}まで）"),
            Self::Game(cause) => cause.in_japanese(),
            Self::Field(name) => format!("問題の {name} が範囲外です"),
            Self::NoMate => "解答が詰みで終わっていません".into(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    id: String,
    sfen: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    task: Option<Task>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plies: Option<u32>,
    solution: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    answers: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    foil: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    threat: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chances: Option<[u8; 2]>,
    grade: u8,
    themes: Vec<Theme>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lesson: Option<Lesson>,
}

fn play(start: &Position, turns: &[String]) -> Result<Game, GameTextError> {
    format!("{start} moves {}", turns.join(" ")).parse()
}

impl Stored {
    fn tactic(&self, position: &Position) -> Result<Tactic, PuzzleError> {
        let line = |start, turns| play(start, turns).map(|game| game.turns().to_vec());
        let answers = self.answers.chunks(1).map(|turn| line(position, turn));
        let threat = match (after_pass(position), self.threat.is_empty()) {
            (_, true) => Vec::new(),
            (Some(passed), false) => play(&passed, &self.threat)?.turns().to_vec(),
            (None, false) => return Err(PuzzleError::Field("threat")),
        };
        let chances = self
            .chances
            .filter(|chances| chances.iter().all(|&chance| chance <= 100));
        let tactic = Tactic {
            answers: answers.collect::<Result<Vec<_>, _>>()?.concat(),
            foil: line(position, &self.foil)?,
            threat,
            chances: chances.ok_or(PuzzleError::Field("chances"))?.map(i32::from),
        };
        match (tactic.answers.is_empty(), tactic.foil.is_empty()) {
            (true, _) => Err(PuzzleError::Field("answers")),
            (_, true) => Err(PuzzleError::Field("foil")),
            _ => Ok(tactic),
        }
    }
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
            task: Task::Mate,
            solution,
            grade,
            themes,
            source: None,
            lesson: None,
            tactic: Tactic::default(),
        }
    }

    /// How many plies the solver has: those of a mate, and otherwise one.
    pub fn plies(&self) -> u32 {
        match self.task {
            Task::Mate => self.solution.len() as u32,
            _ => 1,
        }
    }

    /// What it teaches, if it is part of the course.
    pub fn lesson_in(&self, language: Language) -> Option<&str> {
        let lesson = self.lesson.as_ref()?;
        Some(language.pick(&lesson.ja, &lesson.en))
    }

    /// Whether `turn` is a known answer to a puzzle that is not a mate.
    pub(crate) fn accepts(&self, turn: Turn) -> bool {
        let any_kind = self.themes.contains(&Theme::DeniesFreeze) && turn.freeze.is_some();
        let mut answers = self.tactic.answers.iter();
        answers.any(|&answer| answer == turn) || (any_kind && self.solution[0].mv == turn.mv)
    }

    /// The puzzle as one line of JSON, without a line break.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("strings and numbers always serialise")
    }

    /// Reads what [`Puzzle::to_json`] wrote, and checks that its lines are legal and a mate mates.
    pub fn from_json(line: &str) -> Result<Self, PuzzleError> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let Header { version } = serde_json::from_str(line)?;
        if !(MATE_VERSION..=VERSION).contains(&version) {
            return Err(PuzzleError::Version(version));
        }
        serde_json::from_str::<Stored>(line)?.try_into()
    }
}

impl From<Puzzle> for Stored {
    fn from(puzzle: Puzzle) -> Self {
        let spelt = |turns: &[Turn]| turns.iter().map(Turn::to_string).collect();
        let mates = puzzle.task == Task::Mate;
        let plain = mates && puzzle.lesson.is_none();
        Self {
            version: if plain { MATE_VERSION } else { VERSION },
            sfen: puzzle.position.to_string(),
            task: (!plain).then_some(puzzle.task),
            plies: mates.then(|| puzzle.plies()),
            solution: spelt(&puzzle.solution),
            answers: spelt(&puzzle.tactic.answers),
            foil: spelt(&puzzle.tactic.foil),
            threat: spelt(&puzzle.tactic.threat),
            chances: (!mates).then(|| puzzle.tactic.chances.map(|chance| chance as u8)),
            grade: puzzle.grade,
            themes: puzzle.themes,
            source: puzzle.source,
            lesson: puzzle.lesson,
            id: puzzle.id,
        }
    }
}

impl TryFrom<Stored> for Puzzle {
    type Error = PuzzleError;

    fn try_from(stored: Stored) -> Result<Self, PuzzleError> {
        let plain = stored.id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !plain || !(1..=MAX_ID_BYTES).contains(&stored.id.len()) {
            return Err(PuzzleError::Field("id"));
        } else if !(1..=MAX_GRADE).contains(&stored.grade) {
            return Err(PuzzleError::Field("grade"));
        }
        let start: Game = stored.sfen.parse()?;
        let game = play(start.position(), &stored.solution)?;
        let (task, end) = (stored.task.unwrap_or_default(), game.position());
        let mates = game.turns().len() % 2 == 1 && end.in_check() && !end.has_legal_turn();
        let tactic = match task {
            Task::Mate if mates => Tactic::default(),
            Task::Mate => return Err(PuzzleError::NoMate),
            _ if game.turns().is_empty() => return Err(PuzzleError::Field("solution")),
            _ => stored.tactic(game.start())?,
        };
        Ok(Self {
            id: stored.id,
            position: game.start().clone(),
            task,
            solution: game.turns().to_vec(),
            grade: stored.grade,
            themes: stored.themes,
            source: stored.source,
            lesson: stored.lesson,
            tactic,
        })
    }
}

/// The puzzles that come with the program: the course, then each task from its easiest.
///
/// ```
/// let first = &tsurara_puzzles::shipped()[0];
/// assert!(first.lesson.is_some() && first.grade == 1);
/// ```
pub fn shipped() -> &'static [Puzzle] {
    static SHIPPED: LazyLock<Vec<Puzzle>> = LazyLock::new(|| {
        let sets = [
            include_str!("../data/course.jsonl"),
            include_str!("../data/tactics.jsonl"),
            include_str!("../data/mates.jsonl"),
        ];
        let lines = sets.into_iter().flat_map(str::lines);
        lines
            .map(|line| Puzzle::from_json(line).expect("the tests read every one"))
            .collect()
    });
    &SHIPPED
}
