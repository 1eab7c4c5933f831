//! The data folder: locked by one server, with files that are versioned and written whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Error;

const VERSION: u32 = 1;
const LOCK_FILE: &str = "board.lock";
pub(crate) const GAMES: &str = "games";

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Anything {}

#[derive(Clone)]
pub(crate) struct Folder {
    root: PathBuf,
    /// Takes written files to a thread that flushes them, so that no move waits for the disk.
    flusher: mpsc::Sender<File>,
    /// The system releases it when the process ends, however that happens.
    _lock: Arc<File>,
}

impl Folder {
    pub(crate) fn open(root: &Path) -> Result<Self, Error> {
        let failed = |error| Error::Folder(root.into(), error);
        fs::create_dir_all(root.join(GAMES)).map_err(failed)?;
        let lock = File::create(root.join(LOCK_FILE)).map_err(failed)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::FolderInUse(root.into())),
            Err(TryLockError::Error(error)) => {
                log::warn!("{} has no locks: {error}", root.display())
            }
            Ok(()) => {}
        }
        let (flusher, written) = mpsc::channel::<File>();
        std::thread::Builder::new().spawn(move || {
            for error in written.iter().filter_map(|file| file.sync_all().err()) {
                log::warn!("cannot flush a saved file: {error}");
            }
        })?;
        Ok(Self {
            root: root.into(),
            flusher,
            _lock: Arc::new(lock),
        })
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.join(name)
    }

    pub(crate) fn read<T: DeserializeOwned>(&self, name: impl AsRef<Path>) -> io::Result<T> {
        let bytes = fs::read(self.path(name))?;
        let Versioned {
            version,
            content: Anything {},
        } = serde_json::from_slice(&bytes)?;
        if version != VERSION {
            let cause = format!("it has version {version}, and this program reads {VERSION}");
            return Err(io::Error::other(cause));
        }
        Ok(serde_json::from_slice(&bytes)?)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, content: &impl Serialize) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.root)?;
        let version = VERSION;
        file.write_all(&serde_json::to_vec(&Versioned { version, content })?)?;
        let file = file.persist(self.path(name))?;
        self.flusher.send(file).map_err(io::Error::other)
    }
}
