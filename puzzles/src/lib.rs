//! A mate solver and puzzle maker for Freeze Shogi.
