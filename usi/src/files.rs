//! Reading the files that options name.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::SHIFT_JIS;

/// Reads a plain file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    // Opening a pipe would block the thread that must hear `stop`.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let (mut bytes, most) = (Vec::new(), limit as u64);
    if metadata.len() <= most {
        bytes.try_reserve_exact(metadata.len() as usize + 1)?;
        if File::open(path)?.take(most + 1).read_to_end(&mut bytes)? <= limit {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(match limit >> 20 {
        0 => format!("it is larger than {} KiB", limit >> 10),
        mebibytes => format!("it is larger than {mebibytes} MiB"),
    }))
}

/// Reads UTF-8, Shift_JIS, or UTF-16 with a byte order mark.
pub(crate) fn read_text(path: &Path, limit: usize) -> io::Result<String> {
    Ok(match String::from_utf8(read(path, limit)?) {
        Ok(mut text) => {
            text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
            text
        }
        Err(error) => SHIFT_JIS.decode(error.as_bytes()).0.into_owned(),
    })
}
