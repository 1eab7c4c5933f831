//! A browser board for Freeze Shogi.
