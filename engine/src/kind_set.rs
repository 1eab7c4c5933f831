//! Sets of piece kinds.

use crate::Kind;

bitflags::bitflags! {
    /// A set of piece kinds.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct KindSet: u16 {
        /// 歩
        const PAWN = 1 << Kind::Pawn.index();
        /// 香
        const LANCE = 1 << Kind::Lance.index();
        /// 桂
        const KNIGHT = 1 << Kind::Knight.index();
        /// 銀
        const SILVER = 1 << Kind::Silver.index();
        /// 角
        const BISHOP = 1 << Kind::Bishop.index();
        /// 飛
        const ROOK = 1 << Kind::Rook.index();
        /// 金
        const GOLD = 1 << Kind::Gold.index();
        /// 玉
        const KING = 1 << Kind::King.index();
        /// と
        const PRO_PAWN = 1 << Kind::ProPawn.index();
        /// 成香
        const PRO_LANCE = 1 << Kind::ProLance.index();
        /// 成桂
        const PRO_KNIGHT = 1 << Kind::ProKnight.index();
        /// 成銀
        const PRO_SILVER = 1 << Kind::ProSilver.index();
        /// 馬
        const HORSE = 1 << Kind::Horse.index();
        /// 龍
        const DRAGON = 1 << Kind::Dragon.index();
    }
}

impl KindSet {
    /// The set of `kind` alone.
    #[inline(always)]
    pub const fn of(kind: Kind) -> Self {
        Self::from_bits_retain(1 << kind.index())
    }

    /// Whether `kind` is in the set.
    #[inline(always)]
    pub const fn has(self, kind: Kind) -> bool {
        self.intersects(Self::of(kind))
    }

    /// How many kinds the set holds.
    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.bits().count_ones()
    }

    /// The kinds in index order.
    #[inline(always)]
    pub fn kinds(self) -> impl Iterator<Item = Kind> {
        let mut bits = self.bits();
        std::iter::from_fn(move || {
            let kind = Kind::from_index(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(kind)
        })
    }
}
