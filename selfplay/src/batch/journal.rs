//! The two ways in which a folder's files change, and the reading of games back.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Error, OnFile};
use crate::files::{Durability, write_whole};
use crate::record::GameRecord;

/// Far above the longest game that can be played.
const LONGEST_LINE: u64 = 16 << 20;

/// Writes a file whole or not at all.
pub(super) fn replace(path: &Path, bytes: &[u8], durability: Durability) -> Result<(), Error> {
    write_whole(path, bytes, durability).on("write", path)
}

pub(super) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    let text = serde_json::to_string_pretty(value).map_err(io::Error::from);
    replace(
        path,
        (text.on("write", path)? + "\n").as_bytes(),
        Durability::Synced,
    )
}

pub(super) fn json_line(record: &GameRecord) -> Vec<u8> {
    let mut line = serde_json::to_vec(record).expect("a record is only numbers and strings");
    line.push(b'\n');
    line
}

/// A file that grows by whole entries.
pub(super) struct Appender {
    path: PathBuf,
    file: File,
    length: u64,
}

impl Appender {
    /// Opens or creates the file, and cuts it to `length`.
    pub(super) fn open(path: PathBuf, length: u64) -> Result<Self, Error> {
        let open = || {
            let mut file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)?;
            if file.metadata()?.len() != length {
                file.set_len(length)?;
            }
            file.seek(SeekFrom::Start(length))?;
            Ok(file)
        };
        let file = open().on("write", &path)?;
        Ok(Self { path, file, length })
    }

    /// After an error the file ends with the last whole entry, and must not be appended to.
    pub(super) fn append(&mut self, entry: &[u8]) -> Result<(), Error> {
        let written = self.file.write_all(entry);
        match written {
            Ok(()) => self.length += entry.len() as u64,
            // Should this fail too, the next run cuts the entry off.
            Err(_) => drop(self.file.set_len(self.length)),
        }
        written.on("write", &self.path)
    }

    pub(super) fn sync(&self) -> Result<(), Error> {
        self.file.sync_data().on("write", &self.path)
    }
}

/// Reads the whole lines of a file of games. A missing file has none.
pub(super) struct Reader {
    path: PathBuf,
    input: Option<BufReader<File>>,
    line: u64,
    /// The bytes of the whole lines read so far.
    pub(super) length: u64,
}

impl Reader {
    pub(super) fn open(path: PathBuf) -> Result<Self, Error> {
        let input = open_if_present(&path)?;
        Ok(Self {
            path,
            input,
            line: 0,
            length: 0,
        })
    }

    /// Closes the file, which the next read opens again at the same place.
    pub(super) fn park(&mut self) {
        self.input = None;
    }

    pub(super) fn next(&mut self) -> Result<Option<GameRecord>, Error> {
        if self.input.is_none() {
            self.input = open_if_present(&self.path)?;
            if let Some(input) = &mut self.input {
                input
                    .seek(SeekFrom::Start(self.length))
                    .on("read", &self.path)?;
            }
        }
        let Some(input) = &mut self.input else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        input
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut bytes)
            .on("read", &self.path)?;
        // A crash leaves a line without its end, and a power cut can leave zeros.
        let unfinished = bytes.last() != Some(&b'\n') && (bytes.len() as u64) < LONGEST_LINE;
        if unfinished || bytes.windows(4).any(|run| run == [0; 4]) {
            return Ok(None);
        }
        self.line += 1;
        self.length += bytes.len() as u64;
        serde_json::from_slice(&bytes)
            .map(Some)
            .map_err(|error| self.damaged(format!("not a game ({error})")))
    }

    /// The next game, which must have the number `expected`.
    pub(super) fn next_checked(&mut self, expected: u64) -> Result<Option<GameRecord>, Error> {
        let Some(record) = self.next()? else {
            return Ok(None);
        };
        if record.number != expected {
            let found = record.number;
            return Err(self.damaged(format!("game {found} stands where game {expected} belongs")));
        }
        Ok(Some(record))
    }

    pub(super) fn damaged(&self, reason: String) -> Error {
        Error::Damaged {
            path: self.path.clone(),
            line: self.line,
            reason,
        }
    }
}

pub(super) fn open_if_present(path: &Path) -> Result<Option<BufReader<File>>, Error> {
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        file => Ok(Some(BufReader::new(file.on("read", path)?))),
    }
}
