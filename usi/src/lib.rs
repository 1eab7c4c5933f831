//! The USI protocol with the Freeze extension.

mod book_file;
pub mod client;
mod eval_file;
mod files;
mod level;
mod server;

pub use book_file::{BookFileError, load_book};
pub use eval_file::{EvalFileError, HANDWRITTEN, load_evaluation};
pub use level::{FreezeLevel, FreezeLevelError};
pub use server::serve;
