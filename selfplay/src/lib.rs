//! Self-play, engine matches and network training.
