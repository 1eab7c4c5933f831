//! An engine's limits, and its clock in one game.

use std::time::Duration;

use serde::Serialize;
use tsurara_usi::client::{Clocks, Go};

use crate::duration::{millis, optional_millis};

/// A clock with main time, and an increment or a byoyomi.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct TimeControl {
    /// Time for the whole game.
    #[serde(rename = "main_ms", serialize_with = "millis")]
    pub main: Duration,
    /// Time added before each move.
    #[serde(rename = "increment_ms", serialize_with = "millis")]
    pub increment: Duration,
    /// Time for each move once the main time is gone. It does not accumulate.
    #[serde(rename = "byoyomi_ms", serialize_with = "millis")]
    pub byoyomi: Duration,
}

/// What limits an engine's search. At least one must be set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Limits {
    /// Nodes a move.
    pub nodes: Option<u64>,
    /// Depth in plies.
    pub depth: Option<u32>,
    /// Time a move.
    #[serde(rename = "movetime_ms", serialize_with = "optional_millis")]
    pub move_time: Option<Duration>,
    /// A clock.
    pub clock: Option<TimeControl>,
}

impl Limits {
    /// Whether time limits the search, so that games differ from run to run.
    pub fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }

    pub(super) fn check(&self) -> Result<(), &'static str> {
        match self.clock {
            _ if *self == Self::default() => Err("has no limit: give it nodes, a depth or a time"),
            Some(clock) if clock == TimeControl::default() => Err("has a clock with no time on it"),
            Some(clock) if !clock.increment.is_zero() && !clock.byoyomi.is_zero() => {
                Err("has both an increment and a byoyomi, which USI cannot express")
            }
            _ => Ok(()),
        }
    }
}

/// Both players' limits and time left, sente's first.
pub(super) struct GameClock {
    limits: [Limits; 2],
    remaining: [Duration; 2],
}

impl GameClock {
    pub(super) fn new(limits: [Limits; 2]) -> Self {
        let remaining = limits.map(|limits| limits.clock.unwrap_or_default().main);
        Self { limits, remaining }
    }

    pub(super) fn go(&self, side: usize) -> Go {
        let Limits {
            nodes,
            depth,
            move_time,
            clock,
        } = self.limits[side];
        // An opponent without a clock is shown as having the mover's, never as being out of time.
        let shown = [0, 1].map(|other| {
            if self.limits[other].clock.is_some() {
                other
            } else {
                side
            }
        });
        let clocks = clock.map(|clock| Clocks {
            remaining: shown.map(|side| self.remaining[side]),
            increment: match clock.increment {
                // Some engines that are given no increment cannot read `binc` at all.
                Duration::ZERO => [Duration::ZERO; 2],
                _ => shown.map(|side| self.limits[side].clock.unwrap_or_default().increment),
            },
            byoyomi: clock.byoyomi,
        });
        Go {
            clocks,
            move_time,
            nodes,
            depth,
        }
    }

    /// The most that `side` may spend on this move, if time limits it at all.
    pub(super) fn allowance(&self, side: usize) -> Option<Duration> {
        let Limits {
            move_time, clock, ..
        } = self.limits[side];
        let on_clock = clock.map(|clock| self.remaining[side] + clock.increment + clock.byoyomi);
        on_clock.into_iter().chain(move_time).min()
    }

    pub(super) fn charge(&mut self, side: usize, spent: Duration) {
        let increment = self.limits[side].clock.unwrap_or_default().increment;
        self.remaining[side] = (self.remaining[side] + increment).saturating_sub(spent);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::{GameClock, Limits, TimeControl};

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    fn clock(main: u64, increment: u64, byoyomi: u64) -> Limits {
        let clock = TimeControl {
            main: ms(main),
            increment: ms(increment),
            byoyomi: ms(byoyomi),
        };
        Limits {
            clock: Some(clock),
            ..Limits::default()
        }
    }

    #[test]
    fn increments_accumulate_and_byoyomi_does_not() {
        let mut game = GameClock::new([clock(1000, 100, 0), clock(500, 0, 200)]);
        game.charge(0, ms(30));
        game.charge(1, ms(600));
        game.charge(1, ms(10));
        assert_eq!(
            [game.allowance(0), game.allowance(1)],
            [Some(ms(1170)), Some(ms(200))]
        );
        assert_eq!(
            game.go(0).to_string(),
            "go btime 1070 wtime 0 binc 100 winc 0"
        );
        assert_eq!(game.go(1).to_string(), "go btime 1070 wtime 0 byoyomi 200");
    }

    #[test]
    fn a_clock_can_face_a_node_limit() {
        let nodes = Limits {
            nodes: Some(50),
            ..Limits::default()
        };
        let game = GameClock::new([nodes, clock(500, 5, 0)]);
        assert_eq!(
            (game.go(0).to_string(), game.allowance(0)),
            ("go nodes 50".to_owned(), None)
        );
        assert_eq!(
            game.go(1).to_string(),
            "go btime 500 wtime 500 binc 5 winc 5"
        );
    }
}
