//! A move as a record spells it, before the position says what it means.

use std::fmt;

use tsurara_engine::{Color, IllegalTurn, Kind, Move, Position, Square, Turn};

use super::{Relative, scan};

/// Why text names no legal turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// The text is no move.
    #[error("it is not a move")]
    Malformed,
    /// The move is marked as the other player's.
    #[error("it is {0}'s turn")]
    WrongSide(Color),
    /// 同 with no move before it.
    #[error("同 needs a move before it")]
    NoPrevious,
    /// Another kind stands on the origin.
    #[error("the piece on {0} is a {1}")]
    WrongKind(Square, Kind),
    /// No piece fits the description.
    #[error("no such {0} can reach {1}")]
    NoCandidate(Kind, Square),
    /// Several pieces fit the description.
    #[error("more than one {0} can reach {1}: add 左, 右, 直, 上, 引 or 寄")]
    Ambiguous(Kind, Square),
    /// The turn breaks a rule.
    #[error(transparent)]
    Illegal(#[from] IllegalTurn),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Square(Square),
    Hand,
    /// JKF leaves out the origin of every drop, and some writers that of other moves too.
    HandIfLegal,
    Described(Relative),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MoveText {
    pub(crate) color: Option<Color>,
    /// None for 同.
    pub(crate) to: Option<Square>,
    /// With an origin square this may be the kind after promotion, as in CSA.
    pub(crate) kind: Kind,
    pub(crate) origin: Origin,
    pub(crate) promotes: bool,
}

#[inline]
fn square(text: &mut &str) -> Option<Square> {
    scan::attempt(text, |text| {
        Square::new(scan::digit(text)?, scan::digit(text)?)
    })
}

#[inline]
fn bracketed_origin(text: &mut &str) -> Option<Origin> {
    scan::attempt(text, |text| {
        scan::skip_space(text);
        scan::any(text, scan::OPENING)?;
        let origin = match square(text) {
            Some(from) => Origin::Square(from),
            None => scan::word(text, &["00", "００", "打"]).map(|()| Origin::Hand)?,
        };
        scan::any(text, scan::CLOSING).map(|_| origin)
    })
}

/// Takes 成 or 不成, and says whether it was 成.
#[inline]
fn promotion(text: &mut &str) -> bool {
    scan::word(text, &["不成", "成らず", "生"]).is_none()
        && scan::word(text, &["成り", "成"]).is_some()
}

impl MoveText {
    /// Takes a move of KIF or KI2 off the front of `text`.
    #[inline]
    pub(crate) fn take(text: &mut &str) -> Option<Self> {
        scan::attempt(text, |text| {
            let color = scan::side_mark(text);
            scan::skip_space(text);
            let to = square(text);
            let same = scan::word(text, &["同じく", "同", "仝"]);
            if to.is_none() {
                same?;
            }
            scan::skip_space(text);
            let kind = scan::kind(text)?;
            let (origin, promotes) = Self::take_details(text);
            Some(Self {
                color,
                to,
                kind,
                origin,
                promotes,
            })
        })
    }

    #[inline]
    fn take_details(text: &mut &str) -> (Origin, bool) {
        // Most moves of a KIF file have nothing between the kind and the origin.
        if let Some(origin) = bracketed_origin(text) {
            return (origin, promotion(text));
        }
        // A program that pads a short name with a space does so before 成 and 打 too.
        if text.trim_start().starts_with(['成', '打', '不']) {
            scan::skip_space(text);
        }
        let relative = Relative::take(text);
        let dropped = scan::word(text, &["打ち", "打", "合"]).map(|()| Origin::Hand);
        let promotes = promotion(text);
        let origin = dropped.or(bracketed_origin(text));
        (origin.unwrap_or(Origin::Described(relative)), promotes)
    }

    /// The move meant in `position`, which may be illegal.
    #[inline(always)]
    pub(crate) fn resolve(
        self,
        position: &Position,
        previous: Option<Square>,
        freeze: Option<Kind>,
    ) -> Result<Move, NotationError> {
        let side = position.side_to_move();
        if self.color == Some(!side) {
            return Err(NotationError::WrongSide(side));
        }
        let to = self.to.or(previous).ok_or(NotationError::NoPrevious)?;
        match self.origin {
            Origin::Square(from) => match position.piece_at(from) {
                Some(piece) if piece.color != side => Err(IllegalTurn::NoPiece(from).into()),
                Some(piece) if piece.kind == self.kind => Ok(self.step(from, to)),
                Some(piece) if piece.kind.promoted() == Some(self.kind) => {
                    Ok(Move::promotion(from, to))
                }
                Some(piece) => Err(NotationError::WrongKind(from, piece.kind)),
                None => Err(IllegalTurn::NoPiece(from).into()),
            },
            Origin::Hand if self.promotes => Err(IllegalTurn::CannotPromote(self.kind).into()),
            Origin::Hand if self.can_be_held() => Ok(Move::drop(self.kind, to)),
            Origin::Hand => Err(IllegalTurn::NotInHand(self.kind).into()),
            Origin::HandIfLegal => {
                let mv = Move::drop(self.kind, to);
                if self.can_be_held() && position.check(Turn { mv, freeze }).is_ok() {
                    return Ok(mv);
                }
                self.choose(position, Relative::default(), to, freeze)
            }
            Origin::Described(relative) => self.choose(position, relative, to, freeze),
        }
    }

    fn can_be_held(self) -> bool {
        self.kind != Kind::King && !self.kind.is_promoted()
    }

    fn step(self, from: Square, to: Square) -> Move {
        if self.promotes {
            Move::promotion(from, to)
        } else {
            Move::new(from, to)
        }
    }

    fn choose(
        self,
        position: &Position,
        relative: Relative,
        to: Square,
        freeze: Option<Kind>,
    ) -> Result<Move, NotationError> {
        let origins = relative.select(position, self.kind, to);
        let steps: Vec<_> = origins.iter().map(|&from| self.step(from, to)).collect();
        let held = position.hand(position.side_to_move()).count(self.kind) > 0;
        let may_drop = held && !self.promotes && relative == Relative::default();
        let drop = may_drop.then(|| Move::drop(self.kind, to));
        // Writers differ on whether a pinned piece needs telling apart, so legality decides.
        let legal = |&mv: &Move| position.check(Turn { mv, freeze }).is_ok();
        let legal_steps: Vec<_> = steps.iter().copied().filter(legal).collect();
        match (&legal_steps[..], drop.filter(legal), &steps[..]) {
            (&[mv], ..) | (&[], Some(mv), _) | (&[], None, &[mv]) => Ok(mv),
            (.., []) => drop.ok_or(NotationError::NoCandidate(self.kind, to)),
            _ => Err(NotationError::Ambiguous(self.kind, to)),
        }
    }
}

impl fmt::Display for MoveText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = self
            .color
            .map(super::mark)
            .map(String::from)
            .unwrap_or_default();
        let to = self
            .to
            .map_or("同".into(), |to| super::destination(to, None));
        let promotion = if self.promotes { "成" } else { "" };
        write!(f, "{mark}{to}{}", self.kind.japanese())?;
        match self.origin {
            Origin::Square(from) => write!(f, "{promotion}({}{})", from.file(), from.rank()),
            Origin::HandIfLegal => Ok(()),
            Origin::Hand => write!(f, "打{promotion}"),
            Origin::Described(relative) => write!(f, "{relative}{promotion}"),
        }
    }
}
