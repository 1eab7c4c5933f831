//! Readers for the values of options.

use std::ops::RangeInclusive;
use std::time::Duration;

use tsurara_engine::Freezes;
use tsurara_selfplay::batch::MOST_GAMES;

const MOST_THREADS: u64 = 4096;
const MOST_DEPTH: u64 = 255;
const LONGEST_TIME: Duration = Duration::from_secs(1000 * 3600);
const UNITS: [(&str, f64); 4] = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];

fn number(text: &str, range: RangeInclusive<u64>) -> Result<u64, String> {
    let number = text
        .trim()
        .replace('_', "")
        .parse()
        .ok()
        .filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!(
            "expected a whole number from {} to {}",
            range.start(),
            range.end()
        )
    })
}

pub fn count(text: &str) -> Result<u64, String> {
    number(text, 1..=MOST_GAMES)
}

pub fn depth(text: &str) -> Result<u32, String> {
    number(text, 1..=MOST_DEPTH).map(|depth| depth as u32)
}

pub fn threads(text: &str) -> Result<usize, String> {
    number(text, 1..=MOST_THREADS).map(|threads| threads as usize)
}

pub fn freeze_count(text: &str) -> Result<u8, String> {
    number(text, 0..=Freezes::MAX.into()).map(|count| count as u8)
}

/// `3`, `3:0` with sente first, or USI's `z0Z3`.
pub fn freezes(text: &str) -> Result<Freezes, String> {
    if text.starts_with('z') {
        return text.parse().map_err(|error| format!("{error}"));
    }
    let (sente, gote) = text.split_once(':').unwrap_or((text, text));
    Ok(Freezes {
        sente: freeze_count(sente)?,
        gote: freeze_count(gote)?,
    })
}

/// A time with a unit, or else in `bare_unit` seconds, to the nearest millisecond.
fn time(text: &str, bare_unit: f64) -> Result<Duration, String> {
    let with_unit = UNITS
        .iter()
        .find_map(|&(name, unit)| Some((text.strip_suffix(name)?, unit)));
    let (amount, unit) = with_unit.unwrap_or((text, bare_unit));
    let seconds = amount.trim().parse::<f64>().map(|amount| amount * unit);
    match seconds {
        Ok(seconds) if (0.0..=LONGEST_TIME.as_secs_f64()).contains(&seconds) => {
            Ok(Duration::from_millis((seconds * 1000.0).round() as u64))
        }
        _ => Err("expected a time such as 100ms, 0.5s or 10m, of at most 1000h".to_owned()),
    }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    time(text, 1.0)
}

pub fn millis(text: &str) -> Result<Duration, String> {
    time(text, 0.001)
}

pub fn positive_millis(text: &str) -> Result<Duration, String> {
    match millis(text)? {
        Duration::ZERO => Err("expected at least 1 ms; for seconds, add the unit: 0.1s".to_owned()),
        time => Ok(time),
    }
}

#[cfg(test)]
mod tests {
    use tsurara_engine::Freezes;

    use super::{freezes, millis, positive_millis, seconds};

    #[test]
    fn times_take_units() {
        let read = [
            millis("250"),
            millis("0.25s"),
            seconds("0.25"),
            seconds("250ms"),
        ];
        assert!(
            read.iter()
                .all(|time| time.as_ref().unwrap().as_millis() == 250)
        );
        assert_eq!(seconds("1.5m").unwrap().as_secs(), 90);
        for text in ["-1", "nan", "inf", "1e30", "", "s", "0.1"] {
            assert!(positive_millis(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sentes_count_comes_first() {
        let handicap = Ok(Freezes { sente: 2, gote: 0 });
        assert_eq!(
            [freezes("2:0"), freezes("z0Z2")],
            [handicap.clone(), handicap]
        );
        assert!(freezes("100").is_err());
    }
}
