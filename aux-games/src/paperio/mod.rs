//! Paper IO.
