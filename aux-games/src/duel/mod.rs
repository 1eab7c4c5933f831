//! What the two-player games share.
