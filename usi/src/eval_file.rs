//! Loading the evaluation that a user names.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tsurara_engine::Evaluation;
use tsurara_engine::network::{Network, NetworkError};

use crate::files;

/// The name that selects the handwritten evaluation in place of a file.
pub const HANDWRITTEN: &str = "handwritten";

/// Why a file cannot serve as the evaluation.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EvalFileError {
    /// It cannot be read.
    #[error("cannot read the network {}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// It is no network.
    #[error("cannot use the network {}: {}", .0.display(), .1)]
    Network(PathBuf, NetworkError),
}

/// The network in the file at `path`, or the handwritten evaluation for [`HANDWRITTEN`].
pub fn load_evaluation(path: &Path) -> Result<Evaluation, EvalFileError> {
    if path == Path::new(HANDWRITTEN) {
        return Ok(Evaluation::Handwritten);
    }
    let bytes = files::read(path, Network::MAX_BYTES)
        .map_err(|error| EvalFileError::Io(path.into(), error))?;
    let network =
        Network::from_bytes(&bytes).map_err(|error| EvalFileError::Network(path.into(), error))?;
    Ok(Evaluation::Network(Arc::new(network)))
}
