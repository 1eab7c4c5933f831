//! Writing a file so that a crash never leaves half of it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

/// Writes the file whole, and renames it into place.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let partial = path.with_added_extension("partial");
    let mut file = File::create(&partial)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    fs::rename(&partial, path)
}
