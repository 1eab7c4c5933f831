//! Shogi game records and their analysis.
