//! An output folder, open for writing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tsurara_kifu::Format;

use super::ahead::{self, Ahead};
use super::journal::{Appender, Reader, json_line, replace, write_json};
use super::mirror::Mirror;
use super::{Error, Extra, Lock, Manifest, OnFile, Progress, Tally, manifest};
use crate::export::export;
use crate::files::Durability;
use crate::record::GameRecord;
use crate::samples;

pub(super) const JOURNAL: &str = "games.jsonl";
const USI: &str = "games.usi";
pub(super) const SUMMARY: &str = "summary.json";
const KIF: &str = "kif";
const CSA: &str = "csa";

/// A power cut loses at most the games of about this long, which are then played again.
const SYNC_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) struct Folder<T> {
    path: PathBuf,
    manifest: Manifest,
    journal: Appender,
    derived: Derived,
    ahead: Ahead,
    tally: T,
    /// How many games `games.jsonl` has.
    written: u64,
    last_sync: Instant,
    _lock: Lock,
}

impl<T: Tally> Folder<T> {
    /// Creates the folder, or mends it and counts its games into `tally`.
    pub(crate) fn open(path: &Path, wanted: Manifest, mut tally: T) -> Result<Self, Error> {
        fs::create_dir_all(path).on("create", path)?;
        let lock = Lock::take(path)?;
        let manifest = claim(path, wanted)?;
        let mut derived = Derived::open(path, &manifest.extras)?;
        let mut reader = Reader::open(path.join(JOURNAL))?;
        let mut written = 0;
        while let Some(record) = reader.next_checked(manifest.game_at(written))? {
            if written == manifest.share() {
                return Err(reader.damaged("the run has fewer games than this".to_owned()));
            }
            derived.push(&record)?;
            tally.add(&record);
            written += 1;
        }
        derived.mirrors().try_for_each(Mirror::drop_unmatched)?;
        let mut folder = Self {
            path: path.to_owned(),
            journal: Appender::open(path.join(JOURNAL), reader.length)?,
            ahead: Ahead::open(path, manifest.game_at(written))?,
            manifest,
            derived,
            tally,
            written,
            last_sync: Instant::now(),
            _lock: lock,
        };
        folder.catch_up()?;
        if !folder.is_complete() {
            // Left by a shorter run that is now being made longer, if it is there at all.
            let _ = fs::remove_file(path.join(SUMMARY));
        }
        Ok(folder)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.written == self.manifest.share() || self.tally.is_decided()
    }

    pub(super) fn progress(&self) -> Progress<'_, T> {
        let done = self.written + self.ahead.numbers().len() as u64;
        let total = self.manifest.share();
        let expected = self
            .tally
            .forecast()
            .map_or(total, |games| games.max(done).min(total));
        Progress {
            done,
            total,
            expected,
            summary: &self.tally,
        }
    }

    /// The numbers of the games still to be played, in order.
    pub(super) fn missing(&self) -> impl Iterator<Item = u64> + Send + use<T> {
        let manifest = self.manifest.clone();
        let waiting: BTreeSet<u64> = self.ahead.numbers().collect();
        (self.written..manifest.share())
            .map(move |place| manifest.game_at(place))
            .filter(move |game| !waiting.contains(game))
    }

    /// Stores a finished game, in whatever order it comes. Ignored once the folder is complete.
    pub(super) fn add(&mut self, record: GameRecord) -> Result<(), Error> {
        if self.is_complete() || record.number < self.next_game() {
            return Ok(());
        }
        if record.number > self.next_game() {
            return self.ahead.insert(record);
        }
        self.write(&record)?;
        self.catch_up()?;
        if self.last_sync.elapsed() > SYNC_INTERVAL {
            self.journal.sync()?;
            self.last_sync = Instant::now();
        }
        Ok(())
    }

    fn next_game(&self) -> u64 {
        self.manifest.game_at(self.written)
    }

    fn catch_up(&mut self) -> Result<(), Error> {
        while !self.is_complete()
            && let Some(record) = self.ahead.take(self.next_game())
        {
            self.write(&record)?;
        }
        Ok(())
    }

    fn write(&mut self, record: &GameRecord) -> Result<(), Error> {
        self.journal.append(&json_line(record))?;
        self.written += 1;
        self.tally.add(record);
        self.derived.push(record)
    }

    /// Closes the folder. `summary.json` is written last, and only when no game is missing.
    pub(super) fn finish(mut self) -> Result<T, Error> {
        self.journal.sync()?;
        self.derived
            .mirrors()
            .try_for_each(|mirror| mirror.sync())?;
        if !self.is_complete() {
            let Progress { done, total, .. } = self.progress();
            return Err(Error::Interrupted { done, total });
        }
        self.ahead.remove()?;
        write_json(&self.path.join(SUMMARY), &self.tally)?;
        Ok(self.tally)
    }
}

/// Makes the folder this run's, unless it is another's.
fn claim(folder: &Path, wanted: Manifest) -> Result<Manifest, Error> {
    let found = Manifest::read(folder)?;
    let manifest = match &found {
        Some(found) => found
            .resumed_as(wanted)
            .map_err(|reason| Error::refused(folder, reason))?,
        None => {
            let ours = [JOURNAL, USI, samples::FILE, SUMMARY, KIF, CSA, ahead::FILE];
            if let Some(name) = ours.iter().find(|name| folder.join(name).exists()) {
                let reason = format!(
                    "it has {name} but no {}, so it is not a run",
                    manifest::FILE
                );
                return Err(Error::refused(folder, reason));
            }
            wanted
        }
    };
    if found.as_ref() != Some(&manifest) {
        manifest.write(folder)?;
    }
    Ok(manifest)
}

/// The outputs that are made from `games.jsonl`.
struct Derived {
    usi: Mirror,
    samples: Option<Mirror>,
    /// The folders that get one file a game.
    records: Vec<(PathBuf, Format)>,
}

impl Derived {
    fn open(folder: &Path, extras: &BTreeSet<Extra>) -> Result<Self, Error> {
        let usi = Mirror::open(folder.join(USI))?;
        let mut derived = Self {
            usi,
            samples: None,
            records: Vec::new(),
        };
        for extra in extras {
            match extra {
                Extra::Samples => {
                    let mirror = derived
                        .samples
                        .insert(Mirror::open(folder.join(samples::FILE))?);
                    mirror.push(&samples::HEADER)?;
                }
                Extra::Kif => derived.records.push((folder.join(KIF), Format::Kif)),
                Extra::Csa => derived.records.push((folder.join(CSA), Format::Csa)),
            }
        }
        for (path, ..) in &derived.records {
            fs::create_dir_all(path).on("create", path)?;
        }
        Ok(derived)
    }

    fn mirrors(&mut self) -> impl Iterator<Item = &mut Mirror> {
        [&mut self.usi].into_iter().chain(&mut self.samples)
    }

    fn push(&mut self, record: &GameRecord) -> Result<(), Error> {
        let invalid = |reason| Error::Invalid(format!("game {}: {reason}", record.number));
        self.usi
            .push(format!("position {}\n", record.game).as_bytes())?;
        if let Some(mirror) = &mut self.samples {
            mirror.push(&samples::encode(record))?;
        }
        for (folder, format) in &self.records {
            let path = folder.join(format!("{:06}.{format}", record.number));
            // A record that is there stays as it is, since somebody may have annotated it.
            if !path.metadata().is_ok_and(|file| file.len() > 0) {
                replace(
                    &path,
                    &export(record, *format).map_err(invalid)?,
                    Durability::Cached,
                )?;
            }
        }
        Ok(())
    }
}
