//! Dividing a clock among moves.

use std::time::Duration;

/// One player's clock at the start of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The main time left.
    pub remaining: Duration,
    /// What each move adds to the main time.
    pub increment: Duration,
    /// What each move may take once the main time is gone.
    pub byoyomi: Duration,
}

/// How long one search may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeBudget {
    /// Time that is lost if it is not used.
    free: Duration,
    /// What a move of ordinary difficulty takes.
    target: Duration,
    maximum: Duration,
    /// Whether a move that needs no thought is played at once.
    on_clock: bool,
}

/// The share of the main time that a move gets, as a number of moves to go. Sudden death keeps
/// more back, since nothing ever refills the clock.
const MOVES_TO_GO: u32 = 24;
const MOVES_TO_GO_SUDDEN_DEATH: u32 = 40;
/// A hard move may take this many shares, but no more than a third of the main time.
const MOST_SHARES: u32 = 5;
/// Less than this, after the overhead, is no time to think in.
const THINKABLE: Duration = Duration::from_millis(5);
/// No iteration begins after this part of the target, as the next takes about as long again.
const LAST_START: f64 = 0.65;
/// Longer than any game, and short enough that no arithmetic on it overflows.
const LONGEST: Duration = Duration::from_secs(1 << 32);

impl TimeBudget {
    /// Exactly `time`, unless the game is solved sooner.
    pub fn fixed(time: Duration) -> Self {
        let time = time.min(LONGEST);
        Self {
            free: time,
            target: time,
            maximum: time,
            on_clock: false,
        }
    }

    /// A share of `clock`, keeping `overhead` back for the delay in passing the move on.
    pub fn from_clock(clock: Clock, overhead: Duration) -> Self {
        let [remaining, increment, byoyomi] =
            [clock.remaining, clock.increment, clock.byoyomi].map(|time| time.min(LONGEST));
        // A very short byoyomi or increment must not be eaten whole by the overhead.
        let overhead = match byoyomi.max(increment) {
            Duration::ZERO => overhead,
            refill => overhead.min((remaining + refill) / 2),
        };
        // Clients disagree on whether `remaining` includes the increment, so the increment is
        // counted on only when there is no other time.
        let available = match (remaining + byoyomi).saturating_sub(overhead) {
            time if time >= THINKABLE => time,
            time => time.max(increment.saturating_sub(overhead) / 2),
        };
        let refills = !(increment.is_zero() && byoyomi.is_zero());
        let moves_to_go = if refills {
            MOVES_TO_GO
        } else {
            MOVES_TO_GO_SUDDEN_DEATH
        };
        let share = remaining.saturating_sub(overhead) / moves_to_go;
        let maximum =
            ((share * MOST_SHARES).min(remaining / 3) + increment + byoyomi).min(available);
        Self {
            free: byoyomi.min(maximum),
            target: (share + increment + byoyomi).min(maximum),
            maximum,
            on_clock: true,
        }
    }

    /// The time at which the search stops, whatever it is doing.
    pub fn maximum(&self) -> Duration {
        self.maximum
    }

    pub(super) fn is_on_clock(&self) -> bool {
        self.on_clock
    }

    /// Whether to begin another iteration. `difficulty` is about 1 for an ordinary move.
    pub(super) fn allows_iteration(&self, elapsed: Duration, difficulty: f64) -> bool {
        elapsed < self.free + (self.target - self.free).mul_f64(LAST_START * difficulty)
    }
}

#[cfg(test)]
mod tests {
    use super::{Clock, Duration, TimeBudget};

    fn maximum_ms(remaining: u64, increment: u64, byoyomi: u64) -> u128 {
        let [remaining, increment, byoyomi] =
            [remaining, increment, byoyomi].map(Duration::from_millis);
        TimeBudget::from_clock(
            Clock {
                remaining,
                increment,
                byoyomi,
            },
            Duration::from_millis(50),
        )
        .maximum()
        .as_millis()
    }

    #[test]
    fn byoyomi_is_used_less_the_overhead() {
        assert_eq!(maximum_ms(0, 0, 1000), 950);
        assert_eq!(maximum_ms(0, 0, 40), 20);
    }

    #[test]
    fn the_increment_is_counted_on_only_without_main_time() {
        assert_eq!(maximum_ms(1000, 10_000, 0), 950);
        assert_eq!(maximum_ms(0, 10_000, 0), 4975);
    }

    #[test]
    fn sudden_death_uses_main_time_and_keeps_most() {
        assert!((1000..20_000).contains(&maximum_ms(60_000, 0, 0)));
        assert_eq!(maximum_ms(30, 0, 0), 0);
    }

    #[test]
    fn absurd_clocks_do_not_overflow() {
        assert!(maximum_ms(u64::MAX, u64::MAX, u64::MAX) > 1 << 40);
    }
}
