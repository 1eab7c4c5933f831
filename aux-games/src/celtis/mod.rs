//! Celtis.
