//! Freeze Shogi rules, evaluation and a generic game search.
