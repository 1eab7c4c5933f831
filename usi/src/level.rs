//! How much of the Freeze extension an engine supports.

use std::fmt;
use std::str::FromStr;

/// The level that an engine announces in its `FREEZE` line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FreezeLevel {
    /// Obeys the opponent's freezes and plays its own.
    #[default]
    Ok,
    /// Obeys the opponent's freezes and plays none.
    AllowFreeze,
    /// Plays its own freezes and refuses the opponent's as an error.
    CanFreeze,
    /// Reads freezes and disregards them.
    Ignore,
    /// Refuses freezes as an error. An engine without a `FREEZE` line is at this level.
    None,
}

impl FreezeLevel {
    /// Every level.
    pub const ALL: [Self; 5] = [
        Self::Ok,
        Self::AllowFreeze,
        Self::CanFreeze,
        Self::Ignore,
        Self::None,
    ];

    /// Whether the engine obeys its opponent's freezes.
    pub fn obeys_freezes(self) -> bool {
        matches!(self, Self::Ok | Self::AllowFreeze)
    }

    /// Whether the engine plays freezes of its own.
    pub fn plays_freezes(self) -> bool {
        matches!(self, Self::Ok | Self::CanFreeze)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Ok => "OK",
            Self::AllowFreeze => "ALLOW_FREEZE",
            Self::CanFreeze => "CAN_FREEZE",
            Self::Ignore => "IGNORE",
            Self::None => "NONE",
        }
    }
}

/// Text that names no [`FreezeLevel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the freeze levels are OK, ALLOW_FREEZE, CAN_FREEZE, IGNORE and NONE")]
#[non_exhaustive]
pub struct FreezeLevelError;

/// Reads a level's name in either case.
impl FromStr for FreezeLevel {
    type Err = FreezeLevelError;

    fn from_str(text: &str) -> Result<Self, FreezeLevelError> {
        Self::ALL
            .into_iter()
            .find(|level| level.name().eq_ignore_ascii_case(text))
            .ok_or(FreezeLevelError)
    }
}

impl fmt::Display for FreezeLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
