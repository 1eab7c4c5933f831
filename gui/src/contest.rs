//! What a game played on this board has beyond its record: players and clocks.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tsurara_engine::search::{Limits, TimeBudget};
use tsurara_engine::{Color, Freezes, Position, Skill};
use tsurara_kifu::Record;

use crate::clock::{Stopwatch, TimeControl};
use crate::problem::{Code, Result};
use crate::protocol::Both;
use crate::text;

/// The longest that the engine thinks in a game without a clock.
const UNTIMED_MOVE: Duration = Duration::from_secs(2);
/// What the engine keeps back so that its move arrives before the flag falls.
const MOVE_OVERHEAD: Duration = Duration::from_millis(200);
/// An instant reply would hide the move before it, so the engine waits this long.
const COURTESY: Duration = Duration::from_millis(500);
/// The wait takes at most one part in this many of the time left.
const COURTESY_SHARE: u32 = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Settings {
    /// The engine's level, or none for a person.
    pub(crate) levels: Both<Option<u8>>,
    pub(crate) names: Both<String>,
    /// A handicap's name or a position.
    pub(crate) start: String,
    pub(crate) freezes: Both<u8>,
    pub(crate) time: Option<TimeControl>,
}

impl Settings {
    /// The record of a game about to begin, if these settings make sense.
    pub(crate) fn record(&self, date: &str) -> Result<Record> {
        let is_level = |level| Skill::new(level).is_some();
        if !Color::ALL
            .iter()
            .all(|&color| self.levels[color].is_none_or(is_level))
        {
            return Err(Code::Other.because("levels run from 1 to 20"));
        }
        if self
            .time
            .is_some_and(|time| time.allowance(time.initial()).is_zero())
        {
            return Err(Code::NoTime.into());
        }
        let mut setup = text::position(&self.start)?.to_setup();
        let Both { sente, gote } = self.freezes;
        setup.freezes = Freezes { sente, gote };
        let mut record = Record::new(Position::from_setup(&setup)?);
        record.set_header("開始日時", date);
        for color in Color::ALL {
            record.set_player(color, &self.names[color]);
        }
        Ok(record)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum State {
    Running,
    Paused,
    /// Finished, though a move may still be taken back.
    Over,
    /// Finished and edited since, so that a take-back could destroy something.
    Studied,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Contest {
    pub(crate) settings: Settings,
    pub(crate) state: State,
    /// The time that each turn so far took.
    spent: Vec<Stopwatch>,
    /// The time of the turn in progress.
    pub(crate) watch: Stopwatch,
}

impl Contest {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            settings,
            state: State::Running,
            spent: Vec::new(),
            watch: Stopwatch::default(),
        }
    }

    pub(crate) fn is_in_play(&self) -> bool {
        matches!(self.state, State::Running | State::Paused)
    }

    /// The engine's level if it plays `color`.
    pub(crate) fn skill(&self, color: Color) -> Option<Skill> {
        self.settings.levels[color].and_then(Skill::new)
    }

    /// The main time of `color` at the start of the present turn, which belongs to `side`.
    pub(crate) fn left(&self, color: Color, side: Color) -> Duration {
        let Some(time) = self.settings.time else {
            return Duration::ZERO;
        };
        let own_parity = (self.spent.len() + usize::from(color != side)) % 2;
        let own_turns = self.spent.iter().skip(own_parity).step_by(2);
        own_turns.fold(time.initial(), |left, spent| {
            time.after(left, spent.elapsed())
        })
    }

    /// How long until the flag of `side` falls, if a clock is running.
    pub(crate) fn until_flag(&self, side: Color) -> Option<Duration> {
        let time = self.settings.time.filter(|_| self.watch.is_running())?;
        Some(
            time.allowance(self.left(side, side))
                .saturating_sub(self.watch.elapsed()),
        )
    }

    /// Stops the clock of the player who has moved, and returns the time taken.
    pub(crate) fn end_turn(&mut self) -> Duration {
        let mut watch = std::mem::take(&mut self.watch);
        watch.stop();
        self.spent.push(watch);
        watch.elapsed()
    }

    /// Puts the clocks back to where they were after `plies` turns.
    pub(crate) fn rewind(&mut self, plies: usize) {
        self.spent.truncate(plies);
        self.watch = Stopwatch::default();
        self.state = State::Running;
    }

    /// The limits of the engine's search for `side`, and the least time that it should take.
    pub(crate) fn plan(&self, side: Color) -> (Limits, Duration) {
        let mut limits = Limits::movetime(UNTIMED_MOVE);
        if let Some(time) = self.settings.time {
            let clock = time.for_engine(self.left(side, side), self.watch.elapsed());
            limits.time = Some(TimeBudget::from_clock(clock, MOVE_OVERHEAD));
        }
        let affordable = self
            .until_flag(side)
            .map_or(COURTESY, |left| left / COURTESY_SHARE);
        (limits, COURTESY.min(affordable))
    }
}
