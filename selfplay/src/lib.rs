//! Self-play, engine matches and network training.

pub mod process;
pub mod stats;
