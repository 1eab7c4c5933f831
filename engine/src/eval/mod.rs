//! Static evaluation.

pub(crate) mod handwritten;
pub(crate) mod material;
