//! The shipped puzzles, and how far the user has got with each.

use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};
use tsurara_engine::{Game, Turn};
use tsurara_puzzles::{Judgement, Puzzle, shipped};

use crate::folder::Folder;
use crate::jobs::Worker;
use crate::problem::{Code, Result};
use crate::text;
use crate::view::{Step, View};

const PROGRESS_FILE: &str = "puzzles.json";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Progress {
    #[default]
    New,
    Tried,
    Solved,
}

#[derive(Default, Serialize, Deserialize)]
struct Saved {
    puzzles: BTreeMap<String, Progress>,
}

#[derive(Serialize)]
pub(crate) struct Entry {
    id: &'static str,
    plies: u32,
    grade: u8,
    progress: Progress,
}

/// A turn and the position after it.
#[derive(Serialize)]
pub(crate) struct Frame {
    step: Step,
    view: View,
}

fn frames(mut game: Game, turns: &[Turn]) -> Vec<Frame> {
    let steps = Step::line(&game, turns).into_iter().zip(turns);
    let frame = |(step, &turn)| {
        game.try_play(turn).ok()?;
        let view = View::of(game.position());
        Some(Frame { step, view })
    };
    steps.map_while(frame).collect()
}

fn find(id: &str) -> Result<&'static Puzzle> {
    shipped()
        .iter()
        .find(|puzzle| puzzle.id == id)
        .ok_or(Code::NoPuzzle.into())
}

pub(crate) struct Puzzles {
    /// None if the file there could not be read, and so must not be replaced.
    folder: Option<Folder>,
    saved: Saved,
}

impl Puzzles {
    pub(crate) fn open(folder: Folder, warnings: &mut Vec<String>) -> Self {
        let (folder, saved) = match folder.read(PROGRESS_FILE) {
            Ok(saved) => (Some(folder), saved),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                (Some(folder), Saved::default())
            }
            Err(error) => {
                let path = folder.path(PROGRESS_FILE);
                warnings.push(format!(
                    "no puzzle progress is kept until {} is mended or removed: {error}",
                    path.display()
                ));
                (None, Saved::default())
            }
        };
        Self { folder, saved }
    }

    pub(crate) fn list(&self) -> Vec<Entry> {
        let entry = |puzzle: &'static Puzzle| Entry {
            id: &puzzle.id,
            plies: puzzle.plies(),
            grade: puzzle.grade,
            progress: self
                .saved
                .puzzles
                .get(&puzzle.id)
                .copied()
                .unwrap_or_default(),
        };
        shipped().iter().map(entry).collect()
    }

    pub(crate) fn start(id: &str) -> Result<View> {
        Ok(View::of(&find(id)?.position))
    }

    pub(crate) fn solution(id: &str) -> Result<Vec<Frame>> {
        let puzzle = find(id)?;
        Ok(frames(Game::new(puzzle.position.clone()), &puzzle.solution))
    }

    /// Records progress, which never goes backwards.
    pub(crate) fn note(&mut self, id: &str, progress: Progress) -> Result<()> {
        let known = self.saved.puzzles.entry(id.into()).or_default();
        *known = progress.max(*known);
        let folder = self
            .folder
            .as_ref()
            .ok_or_else(|| Code::NotSaved.because(PROGRESS_FILE))?;
        folder
            .write(PROGRESS_FILE, &self.saved)
            .map_err(|error| Code::NotSaved.because(error))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
enum Grade {
    Solved,
    Right,
    NoCheck,
    Escapes,
    TooSlow,
}

/// A try with the defence to it.
#[derive(Serialize)]
pub(crate) struct Answer {
    result: Grade,
    frames: Vec<Frame>,
}

impl Answer {
    pub(crate) fn progress(&self) -> Progress {
        match self.result {
            Grade::Solved => Progress::Solved,
            _ => Progress::Tried,
        }
    }
}

/// A legal try at a puzzle, not yet judged.
pub(crate) struct Attempt {
    game: Game,
    turn: Turn,
    plies_left: u32,
}

impl Attempt {
    /// The last of `turns` is the try, and the others lead up to it.
    pub(crate) fn new(id: &str, turns: &[String]) -> Result<Self> {
        let puzzle = find(id)?;
        if turns.len() > puzzle.solution.len() || turns.len().is_multiple_of(2) {
            return Err(Code::Over.into());
        }
        let mut game = Game::new(puzzle.position.clone());
        text::play(&mut game, turns)?;
        let turn = game.undo().ok_or(Code::Over)?;
        let plies_left = puzzle.plies() - game.turns().len() as u32;
        Ok(Self {
            game,
            turn,
            plies_left,
        })
    }

    pub(crate) fn judge(self, worker: &Worker) -> Result<Answer> {
        let limits = worker.solver_limits();
        let (result, defence) =
            match worker
                .solver()
                .judge(&self.game, self.turn, self.plies_left, &limits)?
            {
                Judgement::Mate => (Grade::Solved, None),
                Judgement::Right { defence, .. } => (Grade::Right, Some(defence)),
                Judgement::NoCheck => (Grade::NoCheck, None),
                Judgement::Escapes { defence } => (Grade::Escapes, Some(defence)),
                Judgement::TooSlow { defence } => (Grade::TooSlow, Some(defence)),
                Judgement::Unknown => return Err(Code::Other.because("the solver ran out of time")),
            };
        let turns: Vec<_> = std::iter::once(self.turn).chain(defence).collect();
        let frames = frames(self.game, &turns);
        Ok(Answer { result, frames })
    }
}
