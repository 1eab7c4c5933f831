//! The `go` command, as a client writes it.

use std::fmt;
use std::time::Duration;

/// Both players' clocks. Arrays hold sente's value first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clocks {
    /// Main time left, without the coming move's increment.
    pub remaining: [Duration; 2],
    /// Time added for each move. Not sent with a `byoyomi`, as USI allows only one of them.
    pub increment: [Duration; 2],
    /// Time for each move of the side to move once its main time is gone.
    pub byoyomi: Duration,
}

/// The limits of one search. It ends at the first that is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Go {
    /// The clocks of a timed game.
    pub clocks: Option<Clocks>,
    /// `movetime`, which most engines know although USI does not define it.
    pub move_time: Option<Duration>,
    /// `nodes`.
    pub nodes: Option<u64>,
    /// `depth`.
    pub depth: Option<u32>,
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("go")?;
        if let Some(clocks) = self.clocks {
            let [sente, gote] = clocks.remaining.map(|time| time.as_millis());
            write!(f, " btime {sente} wtime {gote}")?;
            match clocks.increment.map(|time| time.as_millis()) {
                [sente, gote] if clocks.byoyomi.is_zero() && sente + gote > 0 => {
                    write!(f, " binc {sente} winc {gote}")?;
                }
                _ => write!(f, " byoyomi {}", clocks.byoyomi.as_millis())?,
            }
        }
        if let Some(time) = self.move_time {
            write!(f, " movetime {}", time.as_millis())?;
        }
        if let Some(nodes) = self.nodes {
            write!(f, " nodes {nodes}")?;
        }
        if let Some(depth) = self.depth {
            write!(f, " depth {depth}")?;
        }
        Ok(())
    }
}
