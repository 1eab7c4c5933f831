//! The USI protocol with the Freeze extension.

pub mod client;
mod level;

pub use level::{FreezeLevel, FreezeLevelError};
