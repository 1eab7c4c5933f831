//! The hexomino box.
