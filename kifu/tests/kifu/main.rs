//! Tests of the crate through its public API.

mod real_files;
