//! The commands that Quoridor, Blokus Duo and Celtis share.
