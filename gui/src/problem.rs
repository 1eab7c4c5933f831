//! Why a request is refused. The page has a phrase for each code, in each language.

use std::fmt::Display;

use serde::Serialize;
use tsurara_engine::{IllegalTurn, Kind, SetupError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Code {
    Frozen,
    CounterFreeze,
    NoFreezeLeft,
    PawnDropMate,
    DoublePawn,
    KingInCheck,
    DeadPiece,
    Unreachable,
    Occupied,
    NotYourTurn,
    NotLatest,
    Paused,
    Over,
    InPlay,
    Stale,
    NoGame,
    NoPuzzle,
    NoTime,
    TooLarge,
    Unreadable,
    Unwritable,
    NotSaved,
    TooMany,
    SeveralKings,
    WaitingInCheck,
    TooManyCheckers,
    /// The page shows the detail as it is.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Problem {
    pub(crate) code: Code,
    kind: Option<&'static str>,
    /// The cause in English.
    pub(crate) detail: String,
}

pub(crate) type Result<T> = std::result::Result<T, Problem>;

impl Code {
    pub(crate) fn because(self, cause: impl Display) -> Problem {
        self.about(None, cause)
    }

    fn about(self, kind: Option<Kind>, cause: impl Display) -> Problem {
        Problem {
            code: self,
            kind: kind.map(Kind::usi),
            detail: cause.to_string(),
        }
    }
}

impl From<Code> for Problem {
    fn from(code: Code) -> Self {
        code.because("")
    }
}

impl From<IllegalTurn> for Problem {
    fn from(cause: IllegalTurn) -> Self {
        let (code, kind) = match cause {
            IllegalTurn::Frozen(kind) => (Code::Frozen, Some(kind)),
            IllegalTurn::DeadPiece(kind, _) => (Code::DeadPiece, Some(kind)),
            IllegalTurn::CounterFreeze => (Code::CounterFreeze, None),
            IllegalTurn::NoFreezeLeft(_) => (Code::NoFreezeLeft, None),
            IllegalTurn::PawnDropMate => (Code::PawnDropMate, None),
            IllegalTurn::DoublePawn(_) => (Code::DoublePawn, None),
            IllegalTurn::KingInCheck => (Code::KingInCheck, None),
            IllegalTurn::Unreachable(..) => (Code::Unreachable, None),
            IllegalTurn::Occupied(_) => (Code::Occupied, None),
            _ => (Code::Other, None),
        };
        code.about(kind, cause)
    }
}

impl From<SetupError> for Problem {
    fn from(cause: SetupError) -> Self {
        let (code, kind) = match cause {
            SetupError::TooMany { kind, .. } => (Code::TooMany, Some(kind)),
            SetupError::DeadPiece(kind, _) => (Code::DeadPiece, Some(kind)),
            SetupError::DoublePawn(..) => (Code::DoublePawn, None),
            SetupError::SeveralKings(_) => (Code::SeveralKings, None),
            SetupError::WaitingInCheck(_) => (Code::WaitingInCheck, None),
            SetupError::TooManyCheckers(_) => (Code::TooManyCheckers, None),
            _ => (Code::Other, None),
        };
        code.about(kind, cause)
    }
}
