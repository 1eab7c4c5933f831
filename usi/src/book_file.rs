//! Loading the opening book that a user names.

use std::io;
use std::path::{Path, PathBuf};

use tsurara_engine::book::{Book, BookError};

use crate::files;

/// Room for some ten million positions.
const MAX_BYTES: usize = 2000 << 20;

/// Why a file cannot serve as a book.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookFileError {
    /// It cannot be read.
    #[error("cannot read the book {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// A line of it is bad.
    #[error("cannot use the book {}: {}", .0.display(), .1)]
    Broken(PathBuf, BookError),
}

/// The book in the file at `path`, in UTF-8, UTF-16 or Shift_JIS.
pub fn load_book(path: &Path) -> Result<Book, BookFileError> {
    let text =
        files::read_text(path, MAX_BYTES).map_err(|error| BookFileError::Io(path.into(), error))?;
    Book::from_text(text).map_err(|error| BookFileError::Broken(path.into(), error))
}
