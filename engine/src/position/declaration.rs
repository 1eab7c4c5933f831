//! The entering-king declaration, by the 27-point rule of computer shogi.

use super::Position;
use crate::{Bitboard, Color, Kind};

/// How many pieces besides the king must be in the promotion zone.
const PIECES_NEEDED: u32 = 10;
/// By colour: gote wins a tie of 27 points each.
const POINTS_NEEDED: [u32; 2] = [28, 27];
/// A rook or a bishop counts five points and any other piece one.
const MAJOR_EXTRA: u32 = 4;

impl Position {
    /// Whether `color`'s king has entered, with at most one piece too few to declare.
    #[inline(always)]
    pub(crate) fn nears_declaration(&self, color: Color) -> bool {
        let entered = self.by_color(color) & Bitboard::promotion_zone(color);
        (entered & self.by_kind(Kind::King)).any() && entered.count() >= PIECES_NEEDED
    }

    /// Whether the side to move may declare a win. No freeze prevents it.
    #[inline(always)]
    pub fn can_declare_win(&self) -> bool {
        let us = self.side;
        let entered = self.by_color(us) & Bitboard::promotion_zone(us);
        if (entered & self.by_kind(Kind::King)).is_empty() || self.in_check() {
            return false;
        }
        let pieces = entered.count() - 1;
        let held = |kind| u32::from(self.hand(us).count(kind));
        let majors = (entered & (self.rook_movers() | self.bishop_movers())).count()
            + held(Kind::Rook)
            + held(Kind::Bishop);
        let points =
            pieces + Kind::IN_HAND.into_iter().map(held).sum::<u32>() + majors * MAJOR_EXTRA;
        pieces >= PIECES_NEEDED && points >= POINTS_NEEDED[us.index()]
    }
}
