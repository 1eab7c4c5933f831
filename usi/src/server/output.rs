//! Writing whole lines of ASCII from two threads.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

/// An `info string` quotes the client's text, which may be huge.
const MAX_NOTE_CHARS: usize = 1200;

pub(super) struct Output<'a> {
    writer: Mutex<&'a mut (dyn Write + Send)>,
    failure: OnceLock<io::Error>,
}

impl<'a> Output<'a> {
    pub(super) fn new(writer: &'a mut (dyn Write + Send)) -> Self {
        Self {
            writer: Mutex::new(writer),
            failure: OnceLock::new(),
        }
    }

    pub(super) fn line(&self, text: impl Display) {
        let line = format!("{text}\n");
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(error) = writer
            .write_all(line.as_bytes())
            .and_then(|()| writer.flush())
        {
            self.failure.get_or_init(|| error);
        }
    }

    /// Writes one `info string`, with everything but printable ASCII escaped.
    pub(super) fn note(&self, text: impl Display) {
        let mut line = String::from("info string ");
        for character in text.to_string().chars().take(MAX_NOTE_CHARS) {
            match character {
                ' '..='~' => line.push(character),
                _ => line.extend(character.escape_default()),
            }
        }
        self.line(line);
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// The first failure to write, if there was one.
    pub(super) fn into_result(self) -> io::Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }
}
