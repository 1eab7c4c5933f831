//! The games that `puzzles mine` has finished, so that a run that was cut short can go on.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use tsurara_engine::Game;
use tsurara_puzzles::Puzzle;
use tsurara_puzzles::mine::Criteria;

const NAME: &str = "mined.journal";
const VERSION: u32 = 1;

/// Each puzzle of a game, with the plies that come before it.
pub(super) type Finds = Vec<(usize, Puzzle)>;

#[derive(Serialize, Deserialize)]
struct Entry {
    version: u32,
    criteria: String,
    game: String,
    finds: Vec<(usize, String)>,
}

pub(super) struct Journal {
    file: Mutex<File>,
    criteria: String,
    finished: HashMap<String, Finds>,
}

impl Journal {
    /// Opens the journal in `folder`. Entries that are damaged or for other criteria are ignored.
    pub(super) fn open(folder: &Path, criteria: &Criteria) -> Result<Self> {
        let path = folder.join(NAME);
        let open = || -> Result<(File, Vec<u8>)> {
            std::fs::create_dir_all(folder)?;
            let mut file = File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(&path)?;
            if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
                return Err(anyhow!("another run is using it"));
            }
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            if bytes.last().is_some_and(|&byte| byte != b'\n') {
                file.write_all(b"\n")?;
            }
            Ok((file, bytes))
        };
        let (file, bytes) = open().with_context(|| format!("cannot open {}", path.display()))?;
        let criteria = format!("{criteria:?}");
        let read = |line: &[u8]| {
            let entry: Entry = serde_json::from_slice(line).ok()?;
            let finds = entry
                .finds
                .iter()
                .map(|(ply, text)| Some((*ply, Puzzle::from_json(text).ok()?)));
            (entry.version == VERSION && entry.criteria == criteria)
                .then_some((entry.game, finds.collect::<Option<_>>()?))
        };
        let finished = bytes
            .split(|&byte| byte == b'\n')
            .filter_map(read)
            .collect();
        Ok(Self {
            file: Mutex::new(file),
            criteria,
            finished,
        })
    }

    /// What an earlier run found in `game`, or else what `mine` finds, which is then recorded.
    pub(super) fn finds(&self, game: &Game, mine: impl FnOnce() -> Finds) -> Result<Finds> {
        let game = game.to_string();
        if let Some(finds) = self.finished.get(&game) {
            return Ok(finds.clone());
        }
        let finds = mine();
        let entry = Entry {
            version: VERSION,
            criteria: self.criteria.clone(),
            game,
            finds: finds
                .iter()
                .map(|(ply, puzzle)| (*ply, puzzle.to_json()))
                .collect(),
        };
        let line = serde_json::to_string(&entry)? + "\n";
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.write_all(line.as_bytes())
            .with_context(|| format!("cannot write {NAME}"))?;
        Ok(finds)
    }
}
