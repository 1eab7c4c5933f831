//! A position: the board, the hands, the side to move and the freeze state.

mod coverage;
mod declaration;
mod keys;
mod legality;
mod make;
mod mate_in_one;
mod setup;
mod sfen;
mod threats;

pub(crate) use coverage::{CONTESTS, Coverage, Reach};
pub use legality::IllegalTurn;
pub(crate) use make::PassUndo;
pub use make::Undo;
pub use setup::{Setup, SetupError};
pub use sfen::SfenError;
pub(crate) use sfen::SfenWords;

use crate::{Bitboard, Color, Freezes, Hand, Kind, KindSet, Move, Piece, Square};

/// What the last turn did to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Frozen {
    No,
    Kind(Kind),
    /// A freeze is spent but its kind is not named yet.
    Open,
}

/// The part of a position that is restored from a copy rather than recomputed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct State {
    checkers: Bitboard,
    /// The pieces of the side to move that alone shield its king from a slider.
    pinned: Bitboard,
    board_key: u64,
    hand_key: u64,
    freezes: Freezes,
    frozen: Frozen,
}

/// After the fourteen kinds, `by_kind` has the five that move as a gold, and all the others.
const GOLD_MOVERS: usize = Kind::COUNT;
const OTHER_MOVERS: usize = Kind::COUNT + 1;
const GOLD_KINDS: KindSet = KindSet::GOLD
    .union(KindSet::PRO_PAWN)
    .union(KindSet::PRO_LANCE)
    .union(KindSet::PRO_KNIGHT)
    .union(KindSet::PRO_SILVER);

/// A valid position of Freeze Shogi. With no freezes left it is one of ordinary shogi.
///
/// It knows nothing of earlier positions; [`Game`](crate::Game) adds repetition.
///
/// ```
/// use tsurara_engine::{Freezes, IllegalTurn, Kind, Position, UsiTurn};
///
/// let mut position = Position::startpos().with_freezes(Freezes::STANDARD);
/// position.try_play("7g7fzP".parse::<UsiTurn>()?.turn)?;
/// assert_eq!(position.frozen(), Some(Kind::Pawn));
/// assert_eq!(position.legal_moves().len(), 21);
///
/// let pawn_push = "3c3d".parse::<UsiTurn>()?.turn;
/// assert_eq!(position.check(pawn_push), Err(IllegalTurn::Frozen(Kind::Pawn)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    by_kind: [Bitboard; Kind::COUNT + 2],
    by_color: [Bitboard; 2],
    state: State,
    board: [Option<Piece>; Square::SLOTS],
    hands: [Hand; 2],
    kings: [Option<Square>; 2],
    side: Color,
    move_number: u32,
}

impl Position {
    /// The player to move.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side
    }

    /// The number of the move about to be played, as in SFEN.
    #[inline(always)]
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    /// The piece on `square`.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board[square.index()]
    }

    /// What `color` holds.
    #[inline(always)]
    pub fn hand(&self, color: Color) -> Hand {
        self.hands[color.index()]
    }

    /// Where `color`'s king stands, if it has one.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Option<Square> {
        self.kings[color.index()]
    }

    /// The squares that have a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// The squares of `color`'s pieces.
    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.by_color[color.index()]
    }

    /// The squares of both players' pieces of `kind`.
    #[inline(always)]
    pub fn by_kind(&self, kind: Kind) -> Bitboard {
        self.by_kind[kind.index()]
    }

    /// The squares of `color`'s pieces of `kind`.
    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: Kind) -> Bitboard {
        self.by_color(color) & self.by_kind(kind)
    }

    #[inline(always)]
    pub(crate) fn gold_movers(&self) -> Bitboard {
        self.by_kind[GOLD_MOVERS]
    }

    #[inline(always)]
    pub(crate) fn bishop_movers(&self) -> Bitboard {
        self.by_kind(Kind::Bishop) | self.by_kind(Kind::Horse)
    }

    #[inline(always)]
    pub(crate) fn rook_movers(&self) -> Bitboard {
        self.by_kind(Kind::Rook) | self.by_kind(Kind::Dragon)
    }

    #[inline(always)]
    pub(crate) fn sliders(&self) -> Bitboard {
        self.rook_movers() | self.bishop_movers() | self.by_kind(Kind::Lance)
    }

    /// The pieces that check the side to move.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.state.checkers
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.state.checkers.any()
    }

    /// The pieces of the side to move that are pinned to its king.
    #[inline(always)]
    pub fn pinned(&self) -> Bitboard {
        self.state.pinned
    }

    /// The freezes that the players have left.
    #[inline(always)]
    pub fn freezes(&self) -> Freezes {
        self.state.freezes
    }

    /// This position with other freeze counts, each capped at [`Freezes::MAX`].
    #[must_use]
    pub fn with_freezes(mut self, freezes: Freezes) -> Self {
        for color in Color::ALL {
            self.state.freezes[color] = freezes[color].min(Freezes::MAX);
        }
        self
    }

    /// This position with `kind`, or nothing, frozen for the side to move.
    #[must_use]
    pub fn with_frozen(mut self, kind: Option<Kind>) -> Self {
        self.state.frozen = kind.map_or(Frozen::No, Frozen::Kind);
        self
    }

    /// The kind that the side to move may neither move nor drop.
    #[inline(always)]
    pub fn frozen(&self) -> Option<Kind> {
        match self.state.frozen {
            Frozen::Kind(kind) => Some(kind),
            Frozen::No | Frozen::Open => None,
        }
    }

    /// Whether the position was reached by [`Position::play_open_freeze_unchecked`].
    #[inline(always)]
    pub fn has_open_freeze(&self) -> bool {
        self.state.frozen == Frozen::Open
    }

    /// Whether the last turn carried a freeze, named or open.
    #[inline(always)]
    pub(crate) fn is_frozen(&self) -> bool {
        self.state.frozen != Frozen::No
    }

    /// Whether the side to move has a freeze left and is not frozen itself.
    #[inline(always)]
    pub fn can_freeze(&self) -> bool {
        self.state.frozen == Frozen::No && self.state.freezes[self.side] > 0
    }

    /// Whether freezes can no longer matter: none is left and nothing is frozen.
    pub fn is_ordinary(&self) -> bool {
        self.state.frozen == Frozen::No && self.state.freezes == Freezes::NONE
    }

    /// The kind that `mv` moves or drops, before any promotion. None if its origin is empty.
    #[inline(always)]
    pub fn moved_kind(&self, mv: Move) -> Option<Kind> {
        match mv.from() {
            Some(from) => self.piece_at(from).map(|piece| piece.kind),
            None => mv.dropped(),
        }
    }

    /// The promotion that `mv` declines, if that would only have added to the piece's moves.
    pub fn declined_promotion(&self, mv: Move) -> Option<Move> {
        let promotion = Move::promotion(mv.from()?, mv.to());
        let adding = Bitboard::promotion_only_adds(self.side_to_move(), self.moved_kind(mv)?);
        (!mv.promotes() && adding.has(mv.to()) && self.check_move(promotion).is_ok())
            .then_some(promotion)
    }

    /// A hash of the board and the side to move.
    #[inline(always)]
    pub fn board_key(&self) -> u64 {
        self.state.board_key
    }

    /// A hash of what the repetition rule compares: board, hands and side to move.
    #[inline(always)]
    pub fn repetition_key(&self) -> u64 {
        self.state.board_key ^ self.state.hand_key
    }

    /// A hash of everything but the move number, the freeze state included.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.repetition_key() ^ keys::freeze_state(self.state.freezes, self.state.frozen)
    }

    /// Adds `piece` to the bitboards if it is absent, and removes it if it is there.
    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        let bit = Bitboard::of(square);
        let movers = if GOLD_KINDS.has(piece.kind) {
            GOLD_MOVERS
        } else {
            OTHER_MOVERS
        };
        self.by_kind[piece.kind.index()] ^= bit;
        self.by_kind[movers] ^= bit;
        self.by_color[piece.color.index()] ^= bit;
    }

    #[inline(always)]
    fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.board[square.index()] = Some(piece);
        if piece.kind == Kind::King {
            self.kings[piece.color.index()] = Some(square);
        }
    }

    #[inline(always)]
    fn lift(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.board[square.index()] = None;
    }
}

impl std::fmt::Debug for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}
