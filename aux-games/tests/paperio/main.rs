//! Paper IO's rules, its bot and its protocol.

mod bot;
mod protocol;
mod rules;
mod scene;
mod traces;
