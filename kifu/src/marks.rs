//! How freezes are spelled in records: the mark after a move, and the counts.

use tsurara_engine::{Color, Freezes, Kind};

use crate::notation::scan;

/// The header, and the comment on the start position, that give the counts.
pub(crate) const COUNTS_KEY: &str = "フリーズ回数";

/// What a record says about freezes at one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) kind: Option<Kind>,
    /// The counts left after the move.
    pub(crate) left: Option<Freezes>,
}

impl Mark {
    /// Takes `+F歩`, `(F歩)` or `フリーズ歩`, `(先手F2後手F3)`, or both, off the front of `text`.
    pub(crate) fn take(text: &mut &str) -> Option<Self> {
        let kind = scan::attempt(text, frozen_kind);
        let left = scan::attempt(text, |text| {
            scan::skip_space(text);
            scan::any(text, scan::OPENING)?;
            scan::word(text, &["残り"]);
            let left = counts(text)?;
            scan::any(text, scan::CLOSING).map(|_| left)
        });
        (kind.is_some() || left.is_some()).then_some(Self { kind, left })
    }

    /// The mark that is the whole of a comment line.
    pub(crate) fn from_comment(mut line: &str) -> Option<Self> {
        let mark = Self::take(&mut line)?;
        let punctuation = |c: char| c.is_whitespace() || "!！。".contains(c);
        line.chars().all(punctuation).then_some(mark)
    }
}

fn frozen_kind(text: &mut &str) -> Option<Kind> {
    scan::skip_space(text);
    scan::any(text, &['+', '＋']);
    let bracket = scan::any(text, scan::OPENING);
    scan::skip_space(text);
    scan::word(text, &["フリーズ", "ﾌﾘｰｽﾞ", "F", "Ｆ", "f", "ｆ"])?;
    scan::skip_space(text);
    scan::any(text, scan::COLONS);
    scan::skip_space(text);
    let kind = scan::kind(text)?;
    while scan::any(text, &['!', '！']).is_some() {}
    if bracket.is_some() {
        scan::any(text, scan::CLOSING)?;
    }
    Some(kind)
}

/// Takes `先手3 後手3`, `先手F2後手F3` or `▲3△3`, in either order.
fn counts(text: &mut &str) -> Option<Freezes> {
    let mut one = || {
        *text = text.trim_start_matches(|c: char| c.is_whitespace() || ",、，/／・".contains(c));
        let color = scan::player(text).or_else(|| scan::side_mark(text))?;
        *text = text.trim_start_matches(|c: char| c.is_whitespace() || "FＦ:：=＝".contains(c));
        Some((color, count(text)?))
    };
    match (one()?, one()?) {
        ((Color::Sente, sente), (Color::Gote, gote))
        | ((Color::Gote, gote), (Color::Sente, sente)) => Some(Freezes { sente, gote }),
        _ => None,
    }
}

fn count(text: &mut &str) -> Option<u8> {
    let count = u8::try_from(scan::any_number(text)?).ok()?;
    scan::any(text, &['回']);
    (count <= Freezes::MAX).then_some(count)
}

/// Reads the value of the counts' header: both counts, or one for each player.
pub(crate) fn read_counts(value: &str) -> Option<Freezes> {
    let mut rest = value.trim();
    if let Ok(freezes) = rest.parse() {
        return Some(freezes);
    }
    let freezes = scan::attempt(&mut rest, counts).or_else(|| {
        scan::any(&mut rest, &['各']);
        let each = count(&mut rest)?;
        scan::word(&mut rest, &["ずつ"]);
        Some(Freezes {
            sente: each,
            gote: each,
        })
    });
    freezes.filter(|_| rest.is_empty())
}

/// The value in a comment line that gives the counts.
pub(crate) fn counts_in_comment(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix(COUNTS_KEY)?;
    rest.trim_start().strip_prefix(scan::COLONS)
}

pub(crate) fn write_counts(freezes: Freezes) -> String {
    format!("先手{} 後手{}", freezes.sente, freezes.gote)
}

pub(crate) fn write_mark(kind: Kind) -> String {
    format!("フリーズ{}", kind.japanese())
}
