//! All that is needed to resume training.
//!
//! The file is `TSRCKPT` and a version byte, 3; one line of JSON; the weights and the optimiser's
//! two moments as little-endian f32; and a CRC-32 of everything before it. Each version has the
//! rows of a network of that version.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tsurara_engine::network::training::{ROWS, VERSION, Weights, rows_of_version};
use tsurara_files::read_if_present;

use super::schedule::Schedule;
use super::{Epoch, Error, descent};

const MAGIC: &[u8] = b"TSRCKPT";

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    /// Describes the settings and the samples; a run resumes only if its own is the same.
    pub(super) run: String,
    /// How much of each file of samples belongs to the run.
    pub(super) lengths: Vec<u64>,
    width: usize,
    pub(super) steps: u64,
    pub(super) epochs: Vec<Epoch>,
}

pub(super) struct Checkpoint {
    pub(super) header: Header,
    pub(super) weights: Weights,
    pub(super) moments: [Weights; 2],
}

impl Checkpoint {
    pub(super) fn new(run: String, lengths: Vec<u64>, weights: Weights) -> Self {
        let mut zero = weights.clone();
        descent::parts(&mut zero)
            .into_iter()
            .for_each(|part| part.fill(0.0));
        Self {
            header: Header {
                run,
                lengths,
                width: weights.width,
                steps: 0,
                epochs: Vec::new(),
            },
            weights,
            moments: [zero.clone(), zero],
        }
    }

    fn stated<T: DeserializeOwned>(&self, field: &str) -> Option<T> {
        let run: serde_json::Value = serde_json::from_str(&self.header.run).ok()?;
        T::deserialize(&run[field]).ok()
    }

    /// The schedule of its run.
    pub(super) fn schedule(&self) -> Option<Schedule> {
        self.stated("settings")
    }

    /// The checksum of the network from which its run began, unless that was a new one.
    pub(super) fn start(&self) -> Option<u32> {
        self.stated("start")
    }

    /// Every number that a file with so many `rows` holds.
    fn values(&mut self, rows: usize) -> impl Iterator<Item = &mut f32> {
        let lengths = [rows * self.header.width, rows, usize::MAX, usize::MAX];
        [&mut self.weights]
            .into_iter()
            .chain(&mut self.moments)
            .flat_map(move |weights| descent::parts(weights).into_iter().zip(lengths))
            .flat_map(|(part, length)| part.iter_mut().take(length))
    }

    pub(super) fn encode(&mut self) -> Vec<u8> {
        let mut bytes = [
            MAGIC,
            &[VERSION],
            format!("{}\n", serde_json::json!(self.header)).as_bytes(),
        ]
        .concat();
        bytes.extend(self.values(ROWS).flat_map(|value| value.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (body, _) = bytes
            .split_last_chunk()
            .filter(|(body, sum)| crc32fast::hash(body).to_le_bytes() == **sum)?;
        let (&version, body) = body.strip_prefix(MAGIC)?.split_first()?;
        let rows = rows_of_version(version)?;
        let (header, values) = body.split_at(body.iter().position(|&byte| byte == b'\n')? + 1);
        let header: Header = serde_json::from_slice(header).ok()?;
        let zero = Weights::zero(header.width).ok()?;
        let mut checkpoint = Self {
            header,
            moments: [zero.clone(), zero.clone()],
            weights: zero,
        };
        let mut values = values.as_chunks().0.iter();
        for value in checkpoint.values(rows) {
            *value = f32::from_le_bytes(*values.next()?);
        }
        values.next().is_none().then_some(checkpoint)
    }

    /// None if there is no such file.
    pub(super) fn read(path: &Path) -> Result<Option<Self>, Error> {
        let decode = |bytes: Vec<u8>| {
            Self::decode(&bytes).ok_or_else(|| {
                Error::Refused(
                    path.into(),
                    "it is damaged, or not a checkpoint of a known version",
                )
            })
        };
        read_if_present(path)?.map(decode).transpose()
    }
}
