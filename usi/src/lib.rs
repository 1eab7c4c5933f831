//! The USI protocol with the Freeze extension.

pub mod client;
mod level;
mod server;

pub use level::{FreezeLevel, FreezeLevelError};
pub use server::serve;
