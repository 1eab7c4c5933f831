//! `run.json`: what a folder's games were played with.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::journal::write_json;
use super::{Error, Extra, Job, MOST_GAMES, OnFile, Shard};

pub(super) const FILE: &str = "run.json";
/// The version of the whole folder's layout, `games.jsonl` included.
const FORMAT: u64 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Selfplay,
    Match,
}

impl Kind {
    /// How many consecutive games stay in one shard.
    pub(super) fn group(self) -> u64 {
        match self {
            Self::Selfplay => 1,
            Self::Match => 2,
        }
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Selfplay => "self-play",
            Self::Match => "a match",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u64,
    pub(super) kind: Kind,
    pub(super) games: u64,
    pub(super) shard: Shard,
    pub(super) extras: BTreeSet<Extra>,
    /// Everything that decides how a game goes.
    pub(super) settings: Value,
}

impl Manifest {
    pub(crate) fn new(kind: Kind, job: &Job, settings: Value) -> Result<Self, Error> {
        if !(1..=MOST_GAMES).contains(&job.games) {
            return Err(Error::Invalid(format!(
                "a run has from 1 to {MOST_GAMES} games"
            )));
        }
        Ok(Self {
            format: FORMAT,
            kind,
            games: job.games,
            shard: job.shard,
            extras: job.extras.clone(),
            settings,
        })
    }

    pub(super) fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(FILE);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => bytes.on("read", &path)?,
        };
        let damaged = |error: serde_json::Error| Error::Damaged {
            path: path.clone(),
            line: error.line() as u64,
            reason: error.to_string(),
        };
        let value: Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        if value["format"] != FORMAT {
            let reason = format!(
                "its format is {}, and only {FORMAT} is known",
                value["format"]
            );
            return Err(Error::refused(folder, reason));
        }
        match serde_json::from_slice::<Self>(&bytes).map_err(damaged)? {
            manifest if manifest.games > MOST_GAMES => {
                Err(Error::refused(folder, "too many games"))
            }
            manifest => Ok(Some(manifest)),
        }
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), Error> {
        write_json(&folder.join(FILE), self)
    }

    /// How many games this shard has when it is complete.
    pub(super) fn share(&self) -> u64 {
        self.shard.share(self.games, self.kind.group())
    }

    pub(super) fn game_at(&self, place: u64) -> u64 {
        self.shard.game_at(place, self.kind.group())
    }

    /// Says how the games of `self` were played otherwise than those of `wanted`.
    pub(super) fn conflict(&self, wanted: &Self) -> Option<String> {
        if self.kind != wanted.kind {
            return Some(format!("it holds {}", self.kind.noun()));
        }
        // Compared as they would be read back, since reading may round a float's last bit.
        let stored = serde_json::from_str(&wanted.settings.to_string()).unwrap_or(Value::Null);
        let mut found = Vec::new();
        if self.settings != wanted.settings {
            differences("", &self.settings, &stored, &mut found);
        }
        (!found.is_empty())
            .then(|| format!("it was played with other settings: {}", found.join("; ")))
    }

    /// The manifest after resuming `self` as `wanted`, which may ask for more games or outputs.
    pub(super) fn resumed_as(&self, mut wanted: Self) -> Result<Self, String> {
        if let Some(conflict) = self.conflict(&wanted) {
            return Err(conflict);
        }
        if self.shard != wanted.shard {
            return Err(format!(
                "it holds shard {}, not {}",
                self.shard, wanted.shard
            ));
        }
        if self.games > wanted.games {
            let games = self.games;
            return Err(format!(
                "it holds a run of {games} games, which can grow but not shrink"
            ));
        }
        wanted.extras.extend(&self.extras);
        Ok(wanted)
    }
}

fn differences(path: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
    let inner = |key: &str| format!("{path}.{key}");
    match (old, new) {
        _ if old == new => {}
        (Value::Object(left), Value::Object(right)) => {
            for key in left.keys().chain(right.keys()).collect::<BTreeSet<_>>() {
                differences(&inner(key), &old[key], &new[key], found);
            }
        }
        (Value::Array(left), Value::Array(right))
            if left.len() == right.len() && left.iter().all(Value::is_object) =>
        {
            for (index, (old, new)) in left.iter().zip(right).enumerate() {
                differences(&inner(&(index + 1).to_string()), old, new, found);
            }
        }
        _ => found.push(format!(
            "{} was {old}, not {new}",
            path.trim_start_matches('.')
        )),
    }
}
