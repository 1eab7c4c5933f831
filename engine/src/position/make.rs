//! Playing turns and taking them back.

use super::{Frozen, IllegalTurn, Position, State, keys};
use crate::{Bitboard, Kind, Move, Piece, Turn, attacks, cpu};

/// What [`Position::undo`] needs to take a turn back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undo {
    state: State,
    mv: Move,
    moved: Kind,
    captured: Option<Kind>,
}

impl Undo {
    /// The kind that moved or was dropped, before any promotion.
    #[inline(always)]
    pub fn moved(&self) -> Kind {
        self.moved
    }

    /// The kind that was captured, as it stood on the board.
    #[inline(always)]
    pub fn captured(&self) -> Option<Kind> {
        self.captured
    }

    /// The kind that stands on the destination afterwards.
    #[inline(always)]
    pub(crate) fn placed(&self) -> Kind {
        self.moved.after(self.mv)
    }
}

/// What [`Position::undo_pass`] needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PassUndo(State);

impl Kind {
    /// What a piece of this kind is once it has made `mv`.
    #[inline(always)]
    pub(crate) fn after(self, mv: Move) -> Self {
        if mv.promotes() {
            self.promoted().unwrap_or(self)
        } else {
            self
        }
    }
}

impl Position {
    /// Plays `turn` if it is legal, and otherwise changes nothing.
    pub fn try_play(&mut self, turn: Turn) -> Result<Undo, IllegalTurn> {
        self.check(turn)?;
        Ok(self.play_unchecked(turn))
    }

    /// Plays a turn that is known to be legal. An illegal one may panic or corrupt the position.
    pub fn play_unchecked(&mut self, turn: Turn) -> Undo {
        cpu::fast(
            #[inline(always)]
            || self.play_inline(turn),
        )
    }

    /// The position after `turn`, if that is legal.
    pub fn after(&self, turn: Turn) -> Result<Self, IllegalTurn> {
        self.check(turn).map(|()| self.after_unchecked(turn))
    }

    /// The position after a turn that is known to be legal, as by [`Position::play_unchecked`].
    #[must_use]
    pub fn after_unchecked(&self, turn: Turn) -> Self {
        let mut next = self.clone();
        next.play_unchecked(turn);
        next
    }

    /// Plays a legal move and spends a freeze without naming its kind.
    ///
    /// The opponent then has all its replies but may not freeze. A reply leads to the same
    /// position whichever other kind was named, so this one position stands for all fourteen.
    pub fn play_open_freeze_unchecked(&mut self, mv: Move) -> Undo {
        cpu::fast(
            #[inline(always)]
            || self.play_open_freeze_inline(mv),
        )
    }

    #[inline(always)]
    pub(crate) fn play_inline(&mut self, turn: Turn) -> Undo {
        self.advance(turn.mv, turn.freeze.map_or(Frozen::No, Frozen::Kind))
    }

    #[inline(always)]
    pub(crate) fn play_open_freeze_inline(&mut self, mv: Move) -> Undo {
        self.advance(mv, Frozen::Open)
    }

    #[inline(always)]
    fn advance(&mut self, mv: Move, frozen: Frozen) -> Undo {
        let (us, to) = (self.side, mv.to());
        let moved = self
            .moved_kind(mv)
            .expect("a legal move has a piece to move");
        let captured = self.piece_at(to).map(|piece| piece.kind);
        let undo = Undo {
            state: self.state,
            mv,
            moved,
            captured,
        };
        let (mover, placed) = (Piece::new(us, moved), Piece::new(us, undo.placed()));

        (self.state.board_key, self.state.hand_key) = self.keys_after(mv, moved, captured);
        if let Some(from) = mv.from() {
            self.lift(mover, from);
            if let Some(kind) = captured {
                self.toggle(Piece::new(!us, kind), to);
                self.hands[us.index()].add(kind);
            }
        } else {
            self.hands[us.index()].remove(moved);
        }
        self.put(placed, to);
        if frozen != Frozen::No {
            self.state.freezes[us] -= 1;
        }
        self.state.frozen = frozen;
        self.side = !us;
        self.move_number = self.move_number.wrapping_add(1);

        self.find_slider_threats();
        // Of the pieces that do not slide, only the one that has just moved can be checking.
        if (attacks::steps(placed, to) & self.pieces(!us, Kind::King)).any() {
            self.state.checkers |= Bitboard::of(to);
        }
        undo
    }

    /// The board's key and the hands' key after `mv`.
    #[inline(always)]
    fn keys_after(&self, mv: Move, moved: Kind, captured: Option<Kind>) -> (u64, u64) {
        let (us, to) = (self.side, mv.to());
        let State {
            mut board_key,
            mut hand_key,
            ..
        } = self.state;
        board_key ^= keys::on_board(Piece::new(us, moved.after(mv)), to) ^ keys::GOTE_TO_MOVE;
        if let Some(from) = mv.from() {
            board_key ^= keys::on_board(Piece::new(us, moved), from);
            if let Some(kind) = captured {
                board_key ^= keys::on_board(Piece::new(!us, kind), to);
                hand_key = hand_key.wrapping_add(keys::in_hand(Piece::new(us, kind.unpromoted())));
            }
        } else {
            hand_key = hand_key.wrapping_sub(keys::in_hand(Piece::new(us, moved)));
        }
        (board_key, hand_key)
    }

    /// What [`Position::key`] will be after the legal move `mv`, played bare.
    #[inline(always)]
    pub(crate) fn key_after(&self, mv: Move) -> Option<u64> {
        let captured = self.piece_at(mv.to()).map(|piece| piece.kind);
        let (board_key, hand_key) = self.keys_after(mv, self.moved_kind(mv)?, captured);
        Some(board_key ^ hand_key ^ keys::freeze_state(self.state.freezes, Frozen::No))
    }

    /// Takes back the last turn played, given what playing it returned.
    #[inline(always)]
    pub fn undo(&mut self, undo: &Undo) {
        let (us, to) = (!self.side, undo.mv.to());
        self.lift(Piece::new(us, undo.placed()), to);
        if let Some(from) = undo.mv.from() {
            self.put(Piece::new(us, undo.moved), from);
            if let Some(kind) = undo.captured {
                self.put(Piece::new(!us, kind), to);
                self.hands[us.index()].remove(kind);
            }
        } else {
            self.hands[us.index()].add(undo.moved);
        }
        self.state = undo.state;
        self.side = us;
        self.move_number = self.move_number.wrapping_sub(1);
    }

    /// Gives the move away, for null-move pruning. The side to move must not be in check.
    #[inline(always)]
    pub(crate) fn pass(&mut self) -> PassUndo {
        let undo = PassUndo(self.state);
        self.side = !self.side;
        self.state.board_key ^= keys::GOTE_TO_MOVE;
        self.state.frozen = Frozen::No;
        self.find_slider_threats();
        undo
    }

    #[inline(always)]
    pub(crate) fn undo_pass(&mut self, undo: &PassUndo) {
        self.side = !self.side;
        self.state = undo.0;
    }

    /// Sets the pins on the side to move, and its checkers as far as they slide.
    #[inline(always)]
    pub(super) fn find_slider_threats(&mut self) {
        let (blockers, checkers) = self.slider_threats(self.side);
        self.state.pinned = blockers & self.by_color(self.side);
        self.state.checkers = checkers;
    }
}
