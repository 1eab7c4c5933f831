//! The arguments of `go` and `ponderhit`.

use std::iter::Peekable;
use std::str::SplitWhitespace;
use std::time::Duration;

use tsurara_engine::UsiTurn;
use tsurara_engine::search::{Clock, Depth};

/// The time for a `go` whose only limit could not be read.
const FALLBACK_TIME: Duration = Duration::from_secs(1);
const KEYWORDS: [&str; 12] = [
    "ponder",
    "infinite",
    "btime",
    "wtime",
    "binc",
    "winc",
    "byoyomi",
    "movetime",
    "depth",
    "nodes",
    "mate",
    "searchmoves",
];

#[derive(Clone, Debug, Default)]
pub(super) struct Go {
    /// By colour; none if no clock was given.
    pub(super) clocks: Option<[Clock; 2]>,
    pub(super) movetime: Option<Duration>,
    pub(super) depth: Option<Depth>,
    pub(super) nodes: Option<u64>,
    pub(super) ponder: bool,
    pub(super) infinite: bool,
    /// `go mate`. Its time is in `movetime`.
    pub(super) mate: bool,
    pub(super) only: Vec<UsiTurn>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum GoError {
    #[error("{0} needs a whole number, not \"{1}\"")]
    Number(String, String),
    #[error("unknown search limit \"{0}\"")]
    Unknown(String),
    #[error("searchmoves: {0}")]
    Move(#[from] tsurara_engine::UsiTurnError),
}

type Words<'a> = Peekable<SplitWhitespace<'a>>;

impl Go {
    /// Reads all that it can, since every `go` needs an answer, and reports the first fault.
    pub(super) fn parse(text: &str, report: impl FnOnce(GoError)) -> Self {
        let (mut go, mut fault) = (Self::default(), None);
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            fault = fault.or(go.read_argument(word, &mut words).err());
        }
        let limited = go.clocks.is_some()
            || go.movetime.is_some()
            || go.depth.is_some()
            || go.nodes.is_some();
        match fault {
            Some(fault) => {
                report(fault);
                go.movetime = go
                    .movetime
                    .or((!limited && !go.infinite).then_some(FALLBACK_TIME));
            }
            None => go.infinite |= !limited && !go.ponder,
        }
        go
    }

    /// The stand-in for a `go` line that could not be read at all.
    pub(super) fn unreadable() -> Self {
        Self {
            movetime: Some(FALLBACK_TIME),
            ..Self::default()
        }
    }

    fn read_argument(&mut self, name: &str, words: &mut Words<'_>) -> Result<(), GoError> {
        let side = usize::from(name.starts_with('w'));
        match name {
            "ponder" => self.ponder = true,
            "infinite" => self.infinite = true,
            "btime" | "wtime" => {
                self.clocks.get_or_insert_default()[side].remaining = time(name, words)?
            }
            "binc" | "winc" => {
                self.clocks.get_or_insert_default()[side].increment = time(name, words)?
            }
            "byoyomi" => {
                let byoyomi = time(name, words)?;
                self.clocks
                    .get_or_insert_default()
                    .iter_mut()
                    .for_each(|clock| clock.byoyomi = byoyomi);
            }
            "movetime" => self.movetime = Some(time(name, words)?),
            "depth" => self.depth = Some(number(name, words)?.try_into().unwrap_or(Depth::MAX)),
            "nodes" => self.nodes = Some(number(name, words)?),
            "mate" => {
                self.mate = true;
                if words.peek().is_some_and(|word| !KEYWORDS.contains(word)) {
                    self.movetime = Some(time(name, words)?);
                }
            }
            "searchmoves" => {
                while let Some(word) = words.next_if(|word| !KEYWORDS.contains(word)) {
                    self.only.push(word.parse()?);
                }
            }
            _ => return Err(GoError::Unknown(name.into())),
        }
        Ok(())
    }
}

/// A negative number, which a client sends for an overstepped clock, reads as 0.
fn number(name: &str, words: &mut Words<'_>) -> Result<u64, GoError> {
    let word = words
        .next_if(|word| !KEYWORDS.contains(word))
        .unwrap_or_default();
    let number: i128 = word
        .parse()
        .map_err(|_| GoError::Number(name.into(), word.into()))?;
    Ok(number.clamp(0, u64::MAX.into()) as u64)
}

fn time(name: &str, words: &mut Words<'_>) -> Result<Duration, GoError> {
    number(name, words).map(Duration::from_millis)
}
