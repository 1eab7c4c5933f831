//! `go mate`.

use std::time::Duration;

use tsurara_engine::search::Control;

use super::output::Output;
use super::rules::Situation;

/// The `checkmate` line that answers the command.
pub(super) fn answer(
    _situation: &Situation,
    _time: Option<Duration>,
    _hash_mb: usize,
    _control: &Control,
    _output: &Output<'_>,
) -> String {
    "checkmate notimplemented".into()
}
