//! Drives another USI engine.
