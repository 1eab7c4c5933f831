//! The binary as a USI engine, and the commands that test the engine.

mod aloud;
mod bad_input;
mod book;
mod commands;
mod freezes;
mod protocol;
mod session;
