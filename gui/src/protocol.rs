//! The messages between the page and the server. `web/js/protocol.js` is the other half.

use std::ops::Index;

use serde::{Deserialize, Serialize};
use tsurara_engine::Color;

use crate::contest::Settings;
use crate::outline::Outline;
use crate::problem::Problem;
use crate::review::Language;
use crate::view::{Score, Step, View};

pub(crate) type GameId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Side {
    Sente,
    Gote,
}

impl From<Color> for Side {
    fn from(color: Color) -> Self {
        match color {
            Color::Sente => Self::Sente,
            Color::Gote => Self::Gote,
        }
    }
}

/// One value for each player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Both<T> {
    pub(crate) sente: T,
    pub(crate) gote: T,
}

impl<T> Both<T> {
    pub(crate) fn from_fn(value: impl FnMut(Color) -> T) -> Self {
        let [sente, gote] = Color::ALL.map(value);
        Self { sente, gote }
    }
}

impl<T> Index<Color> for Both<T> {
    type Output = T;

    fn index(&self, color: Color) -> &T {
        match color {
            Color::Sente => &self.sente,
            Color::Gote => &self.gote,
        }
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct Envelope {
    pub(crate) id: u64,
    pub(crate) request: serde_json::Value,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Request {
    Library,
    Create {
        settings: Settings,
        date: String,
    },
    Delete {
        game: GameId,
    },
    /// Describes a position that belongs to no game.
    Position {
        text: String,
    },
    /// Shows a game in this tab, as far along `turns` as it goes.
    Open {
        game: GameId,
        turns: Vec<String>,
    },
    Close,
    Goto {
        node: usize,
    },
    /// Changes the open game, unless it has moved on from `revision`.
    Edit {
        revision: u64,
        node: usize,
        edit: Edit,
    },
    Pause,
    Resume,
    /// Live analysis wherever this tab goes; no lines switches it off.
    Analyse {
        lines: usize,
    },
    Hint,
    Mate,
    Review {
        nodes: u64,
        language: Language,
    },
    StopReview,
    Puzzles,
    Puzzle {
        puzzle: String,
    },
    Attempt {
        puzzle: String,
        turns: Vec<String>,
    },
    Solution {
        puzzle: String,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Edit {
    /// Turns in USI or Japanese notation.
    Play {
        turns: Vec<String>,
    },
    TakeBack,
    Resign,
    Declare,
    Abandon,
    Comment {
        text: String,
    },
    Promote,
    Remove,
}

#[derive(Debug, Serialize)]
pub(crate) struct Line {
    pub(crate) score: Score,
    pub(crate) steps: Vec<Step>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "result", content = "steps", rename_all = "camelCase")]
pub(crate) enum MateAnswer {
    Mate(Vec<Step>),
    NoMate,
    Unknown,
}

/// What the server sends.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Push<'a> {
    Reply {
        id: u64,
        value: serde_json::Value,
        problem: Option<Problem>,
    },
    Position {
        /// Left out when only the node has changed.
        #[serde(skip_serializing_if = "Option::is_none")]
        game: Option<&'a Outline<'a>>,
        node: usize,
        view: View,
    },
    Analysis {
        node: usize,
        depth: i32,
        lines: Vec<Line>,
    },
    /// One more position of a review has its score.
    Review {
        done: usize,
        total: usize,
        node: usize,
        score: Score,
    },
    ReviewEnded,
    Deleted,
    Problem {
        problem: Problem,
    },
}

const INFALLIBLE: &str = "messages have only text and numbers as keys";

pub(crate) fn encode(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect(INFALLIBLE)
}

pub(crate) fn value(answer: impl Serialize) -> serde_json::Value {
    serde_json::to_value(answer).expect(INFALLIBLE)
}
