//! Quoridor, Blokus Duo, Celtis, Paper IO and the hexomino box.

pub mod blokus;
pub mod celtis;
pub mod duel;
pub mod hexomino;
pub mod paperio;
pub mod quoridor;
