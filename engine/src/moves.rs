//! Moves, and turns: a move with the freeze that goes with it.

use std::fmt;
use std::str::FromStr;

use crate::{Kind, Square};

/// The movement or drop of one piece, without a freeze. It may or may not be legal.
// Bits 0-6 are the destination, bits 7-13 the origin or 81 plus the kind dropped.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Move(pub(crate) u16);

const ORIGIN_SHIFT: u16 = 7;
const FIELD: u16 = 0x7f;
const PROMOTES: u16 = 1 << 14;

impl Move {
    /// The move from one square to another, without promotion.
    #[inline(always)]
    pub const fn new(from: Square, to: Square) -> Self {
        Self((from.index() as u16) << ORIGIN_SHIFT | to.index() as u16)
    }

    /// The move from one square to another, with promotion.
    #[inline(always)]
    pub const fn promotion(from: Square, to: Square) -> Self {
        Self(Self::new(from, to).0 | PROMOTES)
    }

    /// The drop of `kind` on `to`.
    #[inline(always)]
    pub const fn drop(kind: Kind, to: Square) -> Self {
        Self(((Square::COUNT + kind.index()) as u16) << ORIGIN_SHIFT | to.index() as u16)
    }

    /// The origin's index, or 81 plus the index of the kind dropped.
    #[inline(always)]
    pub(crate) const fn origin(self) -> usize {
        (self.0 >> ORIGIN_SHIFT & FIELD) as usize
    }

    /// The origin; none for a drop.
    #[inline(always)]
    pub const fn from(self) -> Option<Square> {
        Square::from_index(self.origin())
    }

    /// The destination.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_bits((self.0 & FIELD) as u8)
    }

    /// The kind dropped, if this is a drop.
    #[inline(always)]
    pub const fn dropped(self) -> Option<Kind> {
        Kind::from_index(self.origin().wrapping_sub(Square::COUNT))
    }

    /// Whether the piece promotes.
    #[inline(always)]
    pub const fn promotes(self) -> bool {
        self.0 & PROMOTES != 0
    }

    /// The turn that plays this move and freezes `kind`.
    #[inline(always)]
    pub const fn freezing(self, kind: Kind) -> Turn {
        Turn {
            mv: self,
            freeze: Some(kind),
        }
    }

    /// Fifteen bits that identify the move; never 0 for a legal one. The encoding is stable.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The move that [`Move::to_bits`] gave, or none if the bits describe no move.
    #[inline(always)]
    pub const fn from_bits(bits: u16) -> Option<Self> {
        let mv = Self(bits);
        let sound_origin = match mv.from() {
            Some(from) => from.index() != mv.to().index(),
            None => mv.origin() < Square::COUNT + Kind::IN_HAND.len() && !mv.promotes(),
        };
        if sound_origin && bits < PROMOTES << 1 && mv.to().index() < Square::COUNT {
            Some(mv)
        } else {
            None
        }
    }

    fn from_usi(text: &str) -> Option<Self> {
        let to = Square::from_usi(text.get(2..4)?)?;
        let mv = match (text.get(..2)?.as_bytes(), text.get(4..)?) {
            (&[letter, b'*'], "") => Self::drop(Kind::from_letter(letter.into())?, to),
            (_, "") => Self::new(Square::from_usi(&text[..2])?, to),
            (_, "+") => Self::promotion(Square::from_usi(&text[..2])?, to),
            _ => return None,
        };
        Self::from_bits(mv.0)
    }
}

/// Writes the USI spelling, such as `8h2b+` or `P*5e`.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(from) = self.from() {
            write!(f, "{from}")?;
        } else if let Some(kind) = self.dropped() {
            write!(f, "{}*", kind.letter())?;
        }
        write!(f, "{}{}", self.to(), if self.promotes() { "+" } else { "" })
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// All that a player does in one ply: a move, and perhaps a freeze.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Turn {
    /// The piece's move.
    pub mv: Move,
    /// The kind that the opponent may not move or drop in reply.
    pub freeze: Option<Kind>,
}

impl From<Move> for Turn {
    #[inline(always)]
    fn from(mv: Move) -> Self {
        Self { mv, freeze: None }
    }
}

/// Writes the USI spelling with its suffix, such as `8h2b+zB+`.
impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.mv)?;
        self.freeze
            .map_or(Ok(()), |kind| write!(f, "z{}", kind.usi()))
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A turn as USI text gives it, not yet checked against a position.
///
/// ```
/// use tsurara_engine::{Kind, Position, UsiTurn};
///
/// let text: UsiTurn = "7g7fz+B".parse()?;
/// let turn = text.check(&Position::startpos().with_freezes("z3Z3".parse()?))?;
/// assert_eq!(turn.freeze, Some(Kind::Horse));
/// assert_eq!(turn.to_string(), "7g7fzB+");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UsiTurn {
    /// The move and its freeze.
    pub turn: Turn,
    /// The kind that a `Z` remark says was frozen when the move was played.
    pub played_under: Option<Kind>,
}

/// Text that is not a USI move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not a move: write it as 7g7f, 8h2b+, P*5e or 7g7fzG")]
pub struct UsiTurnError(String);

impl FromStr for UsiTurn {
    type Err = UsiTurnError;

    fn from_str(text: &str) -> Result<Self, UsiTurnError> {
        let read = || {
            let (mv, mut suffixes) = text.split_at(text.find(['z', 'Z']).unwrap_or(text.len()));
            let mut parsed = Self {
                turn: Move::from_usi(mv)?.into(),
                played_under: None,
            };
            while let Some((mark, rest)) = suffixes.split_at_checked(1) {
                let (kind, later) = rest.split_at(rest.find(['z', 'Z']).unwrap_or(rest.len()));
                let slot = if mark == "z" {
                    &mut parsed.turn.freeze
                } else {
                    &mut parsed.played_under
                };
                if slot.replace(Kind::from_usi(kind)?).is_some() {
                    return None;
                }
                suffixes = later;
            }
            Some(parsed)
        };
        read().ok_or_else(|| UsiTurnError(crate::excerpt(text)))
    }
}
