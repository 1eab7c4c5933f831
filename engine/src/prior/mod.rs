//! The prior: how likely each move is to be the best, before any search.
//!
//! It is a linear model of where a move goes, who attacks that square, and what the piece attacks
//! from there, fitted to the moves chosen in self-play and refined on those that the search
//! tries. A move's weights add up to about the logarithm of its probability, plus a constant.
//! This module is not a stable interface.
//!
//! A file is `TSRPRIO` and a version byte, 1, and then the weights (i16, little-endian).

mod features;

use std::sync::{Arc, LazyLock};

use crate::search::Depth;

pub use features::{DESTINATIONS, Scene, TABLE_LENGTH, TABLES};

const HEADER: &[u8; 8] = b"TSRPRIO\x01";
/// The weight that makes a move e times as likely.
const ONE: f32 = 256.0;

type Table = [i16; TABLE_LENGTH];

/// The weights, table after table. Clones share them.
#[derive(Clone)]
pub struct Prior(Arc<[i16]>);

impl Prior {
    /// The one that the engine plays with.
    pub fn built_in() -> Self {
        const FILE: &[u8; HEADER.len() + 2 * TABLES * TABLE_LENGTH] =
            include_bytes!("built-in.prior");
        static BUILT_IN: LazyLock<Prior> = LazyLock::new(|| {
            let body = FILE
                .strip_prefix(HEADER)
                .expect("the built-in prior is of this version");
            Prior(
                body.as_chunks()
                    .0
                    .iter()
                    .map(|&pair| i16::from_le_bytes(pair))
                    .collect(),
            )
        });
        BUILT_IN.clone()
    }

    /// Rounds `weights`, which are natural logarithms.
    pub fn new(weights: &[f32]) -> Self {
        Self(
            weights
                .iter()
                .map(|weight| (weight * ONE).round() as i16)
                .collect(),
        )
    }

    /// The weights, as natural logarithms.
    pub fn weights(&self) -> Vec<f32> {
        self.0
            .iter()
            .map(|&weight| f32::from(weight) / ONE)
            .collect()
    }

    /// Its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = self.0.iter().flat_map(|weight| weight.to_le_bytes());
        HEADER.iter().copied().chain(body).collect()
    }

    #[inline(always)]
    pub(crate) fn table(&self, index: usize) -> &Table {
        &self.0.as_chunks().0[index]
    }
}

/// A move that the prior ordered and the search tried.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The indices of its weights.
    pub weights: Vec<usize>,
    /// Minus the logarithm of the odds that the search gave it.
    pub doubt: f32,
    /// The depth of its node.
    pub depth: Depth,
    /// What bears on its odds but not on its order: whether the node should cut off and is in
    /// check, and whether the move checks and freezes.
    pub circumstances: [bool; 4],
    /// Whether it made its node fail high.
    pub refuted: bool,
}
