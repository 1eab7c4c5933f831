//! A game as a file to download.

use tsurara_kifu::{Format, LeftOut, Record};

use crate::document::Document;
use crate::problem::{Code, Result};

pub(crate) struct Export {
    pub(crate) bytes: Vec<u8>,
    /// The page's words for what the format has no place for.
    pub(crate) left_out: Vec<&'static str>,
}

/// Writes the game, or the position at `node` in a format that holds only a position.
pub(crate) fn write(document: &Document, node: usize, format: &str) -> Result<Export> {
    let format: Format = format.parse().map_err(|error| Code::Other.because(error))?;
    let record = match format {
        Format::Bod | Format::Sfen => Record::new(
            document
                .record
                .game_at(document.node(node)?)
                .position()
                .clone(),
        ),
        _ => document.record.clone(),
    };
    let written = tsurara_kifu::write(&[record], format);
    let word = |what: &LeftOut| match what {
        LeftOut::Variations => Some("variations"),
        LeftOut::Comments => Some("comments"),
        LeftOut::Bookmarks => Some("bookmarks"),
        LeftOut::Times => Some("times"),
        LeftOut::Header(_) => Some("headers"),
        LeftOut::Ending(_) | LeftOut::Foul => Some("ending"),
        _ => None,
    };
    let mut left_out: Vec<_> = written.left_out.iter().filter_map(word).collect();
    left_out.sort_unstable();
    left_out.dedup();
    let bytes = written
        .to_bytes()
        .map_err(|error| Code::Unwritable.because(error))?;
    Ok(Export { bytes, left_out })
}
