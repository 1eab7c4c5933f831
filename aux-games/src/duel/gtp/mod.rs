//! The Go Text Protocol as Pentobi speaks it, for Blokus Duo and Celtis.
//!
//! ```
//! use tsurara_aux_games::blokus::Position;
//! use tsurara_aux_games::duel::{Bot, gtp};
//!
//! let bot = Bot::new(&"random".parse().unwrap(), 1).unwrap();
//! let mut output = Vec::new();
//! let mut input = "play b f8,e9,f9,g9,e10\n7 final_score\n".as_bytes();
//! gtp::serve(Position::default(), bot, &mut input, &mut output).unwrap();
//! assert_eq!(output, b"= \n\n=7 B+5\n\n");
//! ```

mod client;
mod server;

pub(crate) use client::Client;
pub use server::serve;

use super::{Playable, Side};

const COLOURS: [&str; 2] = ["b", "w"];

/// A game's words in the protocol.
pub trait Dialect: Playable {
    /// The argument of `set_game` for this position's rules.
    fn gtp_name(&self) -> &'static str;

    /// Writes a move.
    fn gtp_move(mv: Self::Move) -> String;

    /// The same board with `side` to move, or `None` if the game cannot be seen that way.
    fn with_turn(&self, side: Side) -> Option<Self>;

    /// The first player's lead in points, in a game that counts them.
    fn lead(&self) -> Option<i32> {
        None
    }
}

/// The result as SGF writes it: `B+3`, `W+` or `0`.
pub(crate) fn result<R: Dialect>(position: &R) -> String {
    let winner = position.outcome().and_then(|outcome| outcome.winner);
    match (position.lead(), winner) {
        (Some(0), _) | (None, None) => "0".to_owned(),
        (Some(lead), _) => format!("{}+{}", if lead > 0 { 'B' } else { 'W' }, lead.abs()),
        (None, Some(side)) => COLOURS[side.index()].to_uppercase() + "+",
    }
}
