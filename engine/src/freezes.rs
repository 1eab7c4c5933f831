//! How many freezes the players have left.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use crate::Color;

/// The freezes that each player has left, written `z2Z3` with gote first.
///
/// ```
/// use tsurara_engine::Freezes;
///
/// assert_eq!("z2Z3".parse(), Ok(Freezes { sente: 3, gote: 2 }));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Freezes {
    /// Sente's count.
    pub sente: u8,
    /// Gote's count.
    pub gote: u8,
}

impl Freezes {
    /// Ordinary shogi.
    pub const NONE: Self = Self { sente: 0, gote: 0 };
    /// Freeze Shogi: three each.
    pub const STANDARD: Self = Self { sente: 3, gote: 3 };
    /// The highest count that a player may have.
    pub const MAX: u8 = 99;
}

impl Index<Color> for Freezes {
    type Output = u8;

    #[inline(always)]
    fn index(&self, color: Color) -> &u8 {
        match color {
            Color::Sente => &self.sente,
            Color::Gote => &self.gote,
        }
    }
}

impl IndexMut<Color> for Freezes {
    #[inline(always)]
    fn index_mut(&mut self, color: Color) -> &mut u8 {
        match color {
            Color::Sente => &mut self.sente,
            Color::Gote => &mut self.gote,
        }
    }
}

/// Text that is not a pair of freeze counts.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad freeze counts \"{0}\": write gote's then sente's, each from 0 to 99, as in z2Z3")]
pub struct FreezesError(String);

impl FromStr for Freezes {
    type Err = FreezesError;

    fn from_str(text: &str) -> Result<Self, FreezesError> {
        let count = |digits: &str| {
            let plain = digits.bytes().all(|byte| byte.is_ascii_digit());
            digits
                .parse()
                .ok()
                .filter(|&count| plain && count <= Self::MAX)
        };
        let read = || {
            let (gote, sente) = text.strip_prefix('z')?.split_once('Z')?;
            Some(Self {
                sente: count(sente)?,
                gote: count(gote)?,
            })
        };
        read().ok_or_else(|| FreezesError(crate::excerpt(text)))
    }
}

impl fmt::Display for Freezes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "z{}Z{}", self.gote, self.sente)
    }
}
