//! The USI protocol with the Freeze extension.

pub mod client;
