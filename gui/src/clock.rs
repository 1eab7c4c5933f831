//! Game clocks: byoyomi, increment and sudden death.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tsurara_engine::search;

/// The time that each player gets, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TimeControl {
    pub(crate) main: u32,
    pub(crate) byoyomi: u16,
    pub(crate) increment: u16,
}

impl TimeControl {
    /// The main time before the first move. An increment alone must leave time to make it.
    pub(crate) fn initial(self) -> Duration {
        seconds(self.main).max(seconds(self.increment))
    }

    /// How long a turn may take with `left` of main time.
    pub(crate) fn allowance(self, left: Duration) -> Duration {
        left + seconds(self.byoyomi)
    }

    /// The main time after a turn that took `spent`.
    pub(crate) fn after(self, left: Duration, spent: Duration) -> Duration {
        left.saturating_sub(spent) + seconds(self.increment)
    }

    /// What the engine has to plan with, `spent` into its turn.
    pub(crate) fn for_engine(self, left: Duration, spent: Duration) -> search::Clock {
        search::Clock {
            remaining: left.saturating_sub(spent),
            increment: seconds(self.increment),
            byoyomi: seconds(self.byoyomi).saturating_sub(spent.saturating_sub(left)),
        }
    }
}

fn seconds(count: impl Into<u64>) -> Duration {
    Duration::from_secs(count.into())
}

/// The time spent on one turn. It is saved as milliseconds, and read back stopped.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
pub(crate) struct Stopwatch {
    banked: Duration,
    running_since: Option<Instant>,
}

impl Stopwatch {
    pub(crate) fn elapsed(self) -> Duration {
        self.banked
            + self
                .running_since
                .map_or(Duration::ZERO, |start| start.elapsed())
    }

    pub(crate) fn is_running(self) -> bool {
        self.running_since.is_some()
    }

    pub(crate) fn start(&mut self) {
        self.running_since.get_or_insert_with(Instant::now);
    }

    pub(crate) fn stop(&mut self) {
        self.banked = self.elapsed();
        self.running_since = None;
    }
}

impl From<u32> for Stopwatch {
    fn from(milliseconds: u32) -> Self {
        Self {
            banked: Duration::from_millis(milliseconds.into()),
            running_since: None,
        }
    }
}

impl From<Stopwatch> for u32 {
    fn from(watch: Stopwatch) -> Self {
        watch.elapsed().as_millis().try_into().unwrap_or(Self::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::{TimeControl, seconds};

    fn control(main: u32, byoyomi: u16, increment: u16) -> TimeControl {
        TimeControl {
            main,
            byoyomi,
            increment,
        }
    }

    #[test]
    fn byoyomi_follows_the_main_time_and_is_not_saved_up() {
        let time = control(60, 10, 0);
        assert_eq!(time.allowance(time.initial()), seconds(70u8));
        let left = time.after(time.initial(), seconds(65u8));
        assert_eq!(time.allowance(left), seconds(10u8));
        assert_eq!(
            time.allowance(time.after(left, seconds(1u8))),
            seconds(10u8)
        );
        assert_eq!(
            time.for_engine(seconds(2u8), seconds(5u8)).byoyomi,
            seconds(7u8)
        );
    }

    #[test]
    fn an_increment_is_saved_up() {
        let time = control(0, 0, 5);
        assert_eq!(time.after(time.initial(), seconds(2u8)), seconds(8u8));
    }

    #[test]
    fn sudden_death_only_runs_down() {
        let time = control(60, 0, 0);
        assert_eq!(
            time.allowance(time.after(time.initial(), seconds(45u8))),
            seconds(15u8)
        );
    }
}
