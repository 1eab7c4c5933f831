//! The network's file format.
//!
//! All numbers are little-endian. A file is `TSRNNUE` and a version byte, 1; the width (u32); the
//! rows, the direct terms, the output weights and the output biases (all i16); and a CRC-32 of
//! everything before it.

use super::features::ROWS;
use super::{Block, LANES, Network, OUTPUTS};

const MAGIC: &[u8; 7] = b"TSRNNUE";
const VERSION: u8 = 1;
const HEADER_BYTES: usize = MAGIC.len() + 1 + size_of::<u32>();
pub(super) const MAX_WIDTH: usize = 1024;

/// Why bytes are not a usable network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetworkError {
    /// The header is missing.
    #[error("it is not a Tsurara network")]
    NotANetwork,
    /// The file is in another version of the format.
    #[error("it is a network of version {0}, and only version 1 is known")]
    Version(u8),
    /// The width is not supported.
    #[error("a network's width is a multiple of 128 up to 1024, not {0}")]
    Width(usize),
    /// The file is cut short or has something appended.
    #[error("it has {found} bytes where its header calls for {expected}")]
    Length {
        /// The size that the header implies.
        expected: usize,
        /// The actual size.
        found: usize,
    },
    /// The contents have been damaged.
    #[error("its checksum is wrong")]
    Checksum,
    /// The arithmetic would overflow.
    #[error("an output weight is beyond 127")]
    Weight,
}

const fn file_bytes(width: usize) -> usize {
    HEADER_BYTES
        + size_of::<i16>() * (ROWS * (width + 1) + OUTPUTS * (2 * width + 1))
        + size_of::<u32>()
}

pub(super) fn check_width(width: usize) -> Result<(), NetworkError> {
    let supported = width.is_multiple_of(LANES) && (LANES..=MAX_WIDTH).contains(&width);
    if supported {
        Ok(())
    } else {
        Err(NetworkError::Width(width))
    }
}

pub(super) fn to_blocks(values: &[i16]) -> Vec<Block> {
    let mut blocks = Vec::with_capacity(values.len() / LANES);
    blocks.extend(values.as_chunks().0.iter().map(|&lanes| Block(lanes)));
    blocks
}

impl Network {
    /// The size of the largest network file, so that a reader can refuse anything larger unread.
    pub const MAX_BYTES: usize = file_bytes(MAX_WIDTH);

    /// Reads a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let Some(&[version, a, b, c, d, ..]) = bytes.strip_prefix(MAGIC) else {
            return Err(NetworkError::NotANetwork);
        };
        if version != VERSION {
            return Err(NetworkError::Version(version));
        }
        let width = u32::from_le_bytes([a, b, c, d]) as usize;
        check_width(width)?;
        if bytes.len() != file_bytes(width) {
            return Err(NetworkError::Length {
                expected: file_bytes(width),
                found: bytes.len(),
            });
        }
        let (body, checksum) = bytes.split_at(bytes.len() - size_of::<u32>());
        if crc32fast::hash(body).to_le_bytes() != checksum {
            return Err(NetworkError::Checksum);
        }
        let values: Vec<_> = body[HEADER_BYTES..]
            .as_chunks()
            .0
            .iter()
            .map(|&pair| i16::from_le_bytes(pair))
            .collect();
        let (rows, rest) = values.split_at(ROWS * width);
        let (direct, rest) = rest.split_at(ROWS);
        let (outputs, biases) = rest.split_at(OUTPUTS * 2 * width);
        if outputs.iter().any(|&weight| i8::try_from(weight).is_err()) {
            return Err(NetworkError::Weight);
        }
        Ok(Self {
            blocks: width / LANES,
            rows: to_blocks(rows),
            direct: direct.into(),
            outputs: to_blocks(outputs),
            biases: std::array::from_fn(|output| biases[output]),
        })
    }

    /// The network as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.body();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The checksum in its file, which also serves to tell networks apart.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.body())
    }

    fn body(&self) -> Vec<u8> {
        let mut bytes = [
            &MAGIC[..],
            &[VERSION],
            &((self.blocks * LANES) as u32).to_le_bytes(),
        ]
        .concat();
        let (rows, outputs) = (
            self.rows.iter().flat_map(|block| &block.0),
            self.outputs.iter().flat_map(|block| &block.0),
        );
        bytes.extend(
            rows.chain(&self.direct)
                .chain(outputs)
                .chain(&self.biases)
                .flat_map(|value| value.to_le_bytes()),
        );
        bytes
    }
}
