//! The USI protocol with the Freeze extension.

pub mod client;
mod eval_file;
mod level;
mod server;

pub use eval_file::{EvalFileError, HANDWRITTEN, load_evaluation};
pub use level::{FreezeLevel, FreezeLevelError};
pub use server::serve;
