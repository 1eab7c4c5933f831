//! The prior: how likely each move is to be the best, before any search.
//!
//! It is a linear model of where a move goes, who attacks that square, and what the piece attacks
//! from there, fitted to the moves chosen in self-play. A move's weights add up to the
//! logarithm of its probability, plus a constant. This module is not a stable interface.
//!
//! A file is `TSRPRIO` and a version byte, 1, and then the weights (i16, little-endian).

mod features;

use std::sync::LazyLock;

pub use features::{Scene, TABLE_LENGTH, TABLES};

const HEADER: &[u8; 8] = b"TSRPRIO\x01";
/// The weight that makes a move e times as likely.
const ONE: i32 = 256;

pub(crate) type Table = [i16; TABLE_LENGTH];

pub(crate) fn built_in() -> &'static [Table] {
    const FILE: &[u8; HEADER.len() + 2 * TABLES * TABLE_LENGTH] = include_bytes!("built-in.prior");
    static WEIGHTS: LazyLock<Vec<i16>> = LazyLock::new(|| {
        let body = FILE
            .strip_prefix(HEADER)
            .expect("the built-in prior is of this version");
        body.as_chunks()
            .0
            .iter()
            .map(|&pair| i16::from_le_bytes(pair))
            .collect()
    });
    WEIGHTS.as_chunks().0
}

/// The file of `weights`, which are natural logarithms, table after table.
pub fn to_bytes(weights: &[f32]) -> Vec<u8> {
    let quantised = weights
        .iter()
        .map(|weight| (weight * ONE as f32).round() as i16);
    HEADER
        .iter()
        .copied()
        .chain(quantised.flat_map(i16::to_le_bytes))
        .collect()
}
