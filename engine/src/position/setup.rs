//! Building a position from its parts, and what makes one impossible.

use super::{Frozen, Position, State, keys};
use crate::{Bitboard, Color, Freezes, Hand, Kind, Piece, Square};

/// The parts of a position, not yet validated: what an editor or a diagram reader fills in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// The pieces, by [`Square::index`].
    pub board: [Option<Piece>; Square::COUNT],
    /// The hands, by [`Color::index`].
    pub hands: [Hand; 2],
    /// The player to move.
    pub side_to_move: Color,
    /// The number of the move about to be played.
    pub move_number: u32,
    /// The freezes left.
    pub freezes: Freezes,
    /// The kind frozen for the side to move.
    pub frozen: Option<Kind>,
}

/// An empty board with sente to move.
impl Default for Setup {
    fn default() -> Self {
        Self {
            board: [None; Square::COUNT],
            hands: [Hand::EMPTY; 2],
            side_to_move: Color::Sente,
            move_number: 1,
            freezes: Freezes::NONE,
            frozen: None,
        }
    }
}

/// Why a [`Setup`] is no position. Missing pieces, kings included, are allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// More pieces of a kind than a set has.
    #[error("there are {count} {kind}s, but a set has {}", kind.in_set())]
    TooMany {
        /// The unpromoted kind.
        kind: Kind,
        /// How many the board and the hands have.
        count: u32,
    },
    /// A player has two kings.
    #[error("{0} has more than one king")]
    SeveralKings(Color),
    /// A piece stands where it has no move.
    #[error("the {0} on {1} could never move")]
    DeadPiece(Kind, Square),
    /// 二歩.
    #[error("{0} has two unpromoted pawns on file {1}")]
    DoublePawn(Color, u8),
    /// The side to move could capture the king.
    #[error("{0} is in check but is not to move")]
    WaitingInCheck(Color),
    /// No move gives more than a double check.
    #[error("{0} is checked by more than two pieces")]
    TooManyCheckers(Color),
    /// A count above [`Freezes::MAX`].
    #[error("{0} has more than 99 freezes")]
    TooManyFreezes(Color),
}

impl Position {
    /// The start of an even game of ordinary shogi. Add freezes with [`Position::with_freezes`].
    pub fn startpos() -> Self {
        static START: std::sync::LazyLock<Position> = std::sync::LazyLock::new(|| {
            "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"
                .parse()
                .expect("the start position is valid")
        });
        START.clone()
    }

    /// Validates `setup`.
    pub fn from_setup(setup: &Setup) -> Result<Self, SetupError> {
        let position = Self::from_irregular_setup(setup)?;
        Color::ALL
            .into_iter()
            .try_for_each(|color| position.validate_placement(color))?;
        Ok(position)
    }

    /// As [`Position::from_setup`], but allows doubled pawns and pieces that can never move, which
    /// some composed problems have. Such a position plays normally, but its SFEN is refused.
    pub fn from_irregular_setup(setup: &Setup) -> Result<Self, SetupError> {
        let side = setup.side_to_move;
        let mut position = Self {
            by_kind: [Bitboard::EMPTY; Kind::COUNT + 2],
            by_color: [Bitboard::EMPTY; 2],
            state: State {
                checkers: Bitboard::EMPTY,
                pinned: Bitboard::EMPTY,
                board_key: if side == Color::Gote {
                    keys::GOTE_TO_MOVE
                } else {
                    0
                },
                hand_key: 0,
                freezes: setup.freezes,
                frozen: setup.frozen.map_or(Frozen::No, Frozen::Kind),
            },
            board: [None; Square::SLOTS],
            hands: setup.hands,
            kings: [None; 2],
            side,
            move_number: setup.move_number,
        };
        for (square, piece) in Square::all().zip(setup.board) {
            if let Some(piece) = piece {
                position.put(piece, square);
                position.state.board_key ^= keys::on_board(piece, square);
            }
        }
        for color in Color::ALL {
            for kind in Kind::IN_HAND {
                let count = u64::from(position.hand(color).count(kind));
                let key = keys::in_hand(Piece::new(color, kind)).wrapping_mul(count);
                position.state.hand_key = position.state.hand_key.wrapping_add(key);
            }
        }
        position.find_slider_threats();
        if let Some(king) = position.king(side) {
            position.state.checkers |= position.step_attackers(!side, king);
        }
        position.validate()?;
        Ok(position)
    }

    /// The parts of this position.
    pub fn to_setup(&self) -> Setup {
        Setup {
            board: std::array::from_fn(|index| self.board[index]),
            hands: self.hands,
            side_to_move: self.side,
            move_number: self.move_number,
            freezes: self.freezes(),
            frozen: self.frozen(),
        }
    }

    fn validate(&self) -> Result<(), SetupError> {
        for kind in Kind::IN_HAND {
            let promoted = kind
                .promoted()
                .map_or(Bitboard::EMPTY, |kind| self.by_kind(kind));
            let held = self.hands.map(|hand| u32::from(hand.count(kind)));
            let count = (self.by_kind(kind) | promoted).count() + held[0] + held[1];
            if count > kind.in_set().into() {
                return Err(SetupError::TooMany { kind, count });
            }
        }
        Color::ALL
            .into_iter()
            .try_for_each(|color| self.validate_player(color))?;
        let waiting = !self.side;
        if self
            .king(waiting)
            .is_some_and(|king| self.attackers(self.side, king, self.occupied()).any())
        {
            return Err(SetupError::WaitingInCheck(waiting));
        }
        if self.checkers().count() > 2 {
            return Err(SetupError::TooManyCheckers(self.side));
        }
        Ok(())
    }

    fn validate_player(&self, color: Color) -> Result<(), SetupError> {
        if self.pieces(color, Kind::King).has_several() {
            return Err(SetupError::SeveralKings(color));
        }
        if self.freezes()[color] > Freezes::MAX {
            return Err(SetupError::TooManyFreezes(color));
        }
        Ok(())
    }

    fn validate_placement(&self, color: Color) -> Result<(), SetupError> {
        for kind in [Kind::Pawn, Kind::Lance, Kind::Knight] {
            let dead = self.pieces(color, kind) & Piece::new(color, kind).dead_squares();
            if let Some(square) = dead.first() {
                return Err(SetupError::DeadPiece(kind, square));
            }
        }
        let pawns = self.pieces(color, Kind::Pawn);
        match (1..=9).find(|&file| (pawns & Bitboard::file(file)).has_several()) {
            Some(file) => Err(SetupError::DoublePawn(color, file)),
            None => Ok(()),
        }
    }
}
