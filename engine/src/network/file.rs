//! The network's file format.
//!
//! All numbers are little-endian. A file is `TSRNNUE` and a version byte, 3; the width (u32); the
//! rows, the direct terms, the output weights and the output biases (all i16); and a CRC-32 of
//! everything before it. Version 2 lacks the rows of an idle freeze. Version 1 also lacks those of
//! the threats, and the two finest bits of each weight in a row.

use super::features::{ROWS, VERSION, rows_of_version};
use super::{Block, FINE_BITS, LANES, Network, OUTPUTS};

const MAGIC: &[u8; 7] = b"TSRNNUE";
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
    #[error("it is a network of version {0}, and only versions 1 to {VERSION} are known")]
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

const fn file_bytes(rows: usize, width: usize) -> usize {
    HEADER_BYTES
        + size_of::<i16>() * (rows * (width + 1) + OUTPUTS * (2 * width + 1))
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
    pub const MAX_BYTES: usize = file_bytes(ROWS, MAX_WIDTH);

    /// Reads a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let Some(&[version, a, b, c, d, ..]) = bytes.strip_prefix(MAGIC) else {
            return Err(NetworkError::NotANetwork);
        };
        let row_count = rows_of_version(version).ok_or(NetworkError::Version(version))?;
        let missing_bits = if version == 1 { FINE_BITS } else { 0 };
        let width = u32::from_le_bytes([a, b, c, d]) as usize;
        check_width(width)?;
        if bytes.len() != file_bytes(row_count, width) {
            return Err(NetworkError::Length {
                expected: file_bytes(row_count, width),
                found: bytes.len(),
            });
        }
        let (body, stated) = bytes.split_at(bytes.len() - size_of::<u32>());
        let checksum = crc32fast::hash(body);
        if checksum.to_le_bytes() != stated {
            return Err(NetworkError::Checksum);
        }
        let values: Vec<_> = body[HEADER_BYTES..]
            .as_chunks()
            .0
            .iter()
            .map(|&pair| i16::from_le_bytes(pair))
            .collect();
        let (rows, rest) = values.split_at(row_count * width);
        let (direct, rest) = rest.split_at(row_count);
        let (outputs, biases) = rest.split_at(OUTPUTS * 2 * width);
        if outputs.iter().any(|&weight| i8::try_from(weight).is_err()) {
            return Err(NetworkError::Weight);
        }
        let mut rows: Vec<_> = rows.iter().map(|weight| weight << missing_bits).collect();
        let mut direct = direct.to_vec();
        rows.resize(ROWS * width, 0);
        direct.resize(ROWS, 0);
        Ok(Self {
            blocks: width / LANES,
            rows: to_blocks(&rows),
            direct,
            outputs: to_blocks(outputs),
            biases: std::array::from_fn(|output| biases[output]),
            checksum,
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
        self.checksum
    }

    pub(super) fn with_checksum(mut self) -> Self {
        self.checksum = crc32fast::hash(&self.body());
        self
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
