//! From bytes to text and back.

use std::borrow::Cow;

use encoding_rs::{EUC_JP, ISO_2022_JP, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

/// An encoding in which records are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// UTF-8 without a byte order mark.
    Utf8,
    /// Shift_JIS as Windows has it.
    ShiftJis,
}

/// A character that Shift_JIS lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Shift_JIS has no {character:?} (U+{:04X}), which line {line} of the output needs", u32::from(*character))]
#[non_exhaustive]
pub struct EncodeError {
    /// The first such character.
    pub character: char,
    /// Its line in the text, from 1.
    pub line: usize,
}

impl Encoding {
    /// Encodes `text`, replacing nothing.
    pub(crate) fn encode(self, text: &str) -> Result<Vec<u8>, EncodeError> {
        if self == Self::Utf8 {
            return Ok(text.into());
        }
        let bytes = SHIFT_JIS.encode(text).0;
        // The encoder's own error flag misses ¥, ‾ and −, which it turns into look-alikes.
        let decoded = SHIFT_JIS.decode_without_bom_handling(&bytes).0;
        let mut pairs = text.char_indices().zip(decoded.chars());
        match pairs.find(|((_, wanted), got)| wanted != got) {
            Some(((offset, character), _)) => Err(EncodeError {
                character,
                line: line_at(text, offset),
            }),
            None => Ok(bytes.to_vec()),
        }
    }
}

/// The number of the line that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count()
}

/// Decodes `bytes` by their content. A declared encoding is ignored, as it is often untrue.
/// Also returns the line of the first byte that could not be decoded.
pub(crate) fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<usize>) {
    let (text, damaged) = match evident_encoding(bytes) {
        Some(encoding) => encoding.decode_with_bom_removal(bytes),
        None => guess(bytes),
    };
    let damage = damaged
        .then(|| text.find(char::REPLACEMENT_CHARACTER))
        .flatten();
    let line = damage.map(|offset| line_at(&text, offset));
    (text, line)
}

fn evident_encoding(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    const SAMPLE: usize = 1024;
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(bytes) {
        return Some(encoding);
    }
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let first = memchr::memchr2(0, 0x1b, sample)?;
    if sample[first..].starts_with(b"\x1b$") {
        return Some(ISO_2022_JP);
    }
    // In UTF-16 a line break or a space has a zero byte on its high side.
    let count = |unit: fn(u16) -> [u8; 2]| {
        let units = [unit(b'\n'.into()), unit(b' '.into())];
        let pairs = sample.chunks_exact(2);
        pairs
            .filter(|pair| units.iter().any(|unit| unit == pair))
            .count()
    };
    let (little, big) = (count(u16::to_le_bytes), count(u16::to_be_bytes));
    let padded = sample[first..].iter().all(|&byte| byte == 0) && first + 1 < sample.len();
    (little + big > 0 && !padded).then_some(if little >= big { UTF_16LE } else { UTF_16BE })
}

fn guess(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    if let Ok(text) = str::from_utf8(bytes) {
        return (text.into(), false);
    }
    let shift_jis = SHIFT_JIS.decode_without_bom_handling(bytes);
    if oddness(&shift_jis.0) == 0 {
        return shift_jis;
    }
    let others = [EUC_JP, UTF_8].map(|encoding| encoding.decode_without_bom_handling(bytes));
    others.into_iter().fold(shift_jis, |best, other| {
        if oddness(&other.0) < oddness(&best.0) {
            other
        } else {
            best
        }
    })
}

/// How much `text` looks like the wrong decoding: damage, private characters, half-width kana.
fn oddness(text: &str) -> usize {
    const DAMAGE: usize = 4;
    let starts = memchr::memchr2_iter(0xee, 0xef, text.as_bytes());
    let weight = |character| match character {
        '\u{e000}'..='\u{f8ff}' | char::REPLACEMENT_CHARACTER => DAMAGE,
        '\u{ff61}'..='\u{ff9f}' => 1,
        _ => 0,
    };
    starts
        .filter_map(|at| text[at..].chars().next())
        .map(weight)
        .sum()
}
