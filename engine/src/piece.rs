//! Players, piece kinds and pieces.

use std::fmt;
use std::ops::Not;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Color {
    /// 先手, who moves towards rank a. Upper case and `b` in SFEN.
    Sente,
    /// 後手, who moves towards rank i. Lower case and `w` in SFEN.
    Gote,
}

impl Color {
    /// Both players, in index order.
    pub const ALL: [Self; 2] = [Self::Sente, Self::Gote];

    /// 0 for sente, 1 for gote.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Sente => Self::Gote,
            Self::Gote => Self::Sente,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["sente", "gote"][self.index()])
    }
}

/// One of the fourteen kinds of piece, which is also what a freeze names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Kind {
    /// 歩
    Pawn,
    /// 香
    Lance,
    /// 桂
    Knight,
    /// 銀
    Silver,
    /// 角
    Bishop,
    /// 飛
    Rook,
    /// 金
    Gold,
    /// 玉
    King,
    /// と
    ProPawn,
    /// 成香
    ProLance,
    /// 成桂
    ProKnight,
    /// 成銀
    ProSilver,
    /// 馬
    Horse,
    /// 龍
    Dragon,
}

/// A promoted kind's index is this much above its base kind's.
const PROMOTION_OFFSET: usize = 8;

impl Kind {
    /// How many kinds there are.
    pub const COUNT: usize = 14;

    /// Every kind, in index order.
    pub const ALL: [Self; Self::COUNT] = [
        Self::Pawn,
        Self::Lance,
        Self::Knight,
        Self::Silver,
        Self::Bishop,
        Self::Rook,
        Self::Gold,
        Self::King,
        Self::ProPawn,
        Self::ProLance,
        Self::ProKnight,
        Self::ProSilver,
        Self::Horse,
        Self::Dragon,
    ];

    /// The kinds that can be held, in the order in which a hand is written.
    pub const IN_HAND: [Self; 7] = [
        Self::Rook,
        Self::Bishop,
        Self::Gold,
        Self::Silver,
        Self::Knight,
        Self::Lance,
        Self::Pawn,
    ];

    /// The place in [`Kind::ALL`]. Kinds that can be held come first.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// How many values [`Kind::class`] takes.
    pub(crate) const CLASSES: usize = 10;

    /// An index that all the kinds which move as a gold share.
    #[inline(always)]
    pub(crate) const fn class(self) -> u8 {
        const CLASS: [u8; Kind::COUNT] = [0, 1, 2, 3, 4, 5, 6, 7, 6, 6, 6, 6, 8, 9];
        CLASS[self.index()]
    }

    /// The kind at `index` in [`Kind::ALL`].
    #[inline(always)]
    pub const fn from_index(index: usize) -> Option<Self> {
        // Unlike a table, this match compiles to a single comparison.
        Some(match index {
            0 => Self::Pawn,
            1 => Self::Lance,
            2 => Self::Knight,
            3 => Self::Silver,
            4 => Self::Bishop,
            5 => Self::Rook,
            6 => Self::Gold,
            7 => Self::King,
            8 => Self::ProPawn,
            9 => Self::ProLance,
            10 => Self::ProKnight,
            11 => Self::ProSilver,
            12 => Self::Horse,
            13 => Self::Dragon,
            _ => return None,
        })
    }

    /// What this kind promotes to, if it can promote.
    #[inline(always)]
    pub const fn promoted(self) -> Option<Self> {
        Self::from_index(self.index() + PROMOTION_OFFSET)
    }

    /// The kind with any promotion undone, as it enters a hand.
    #[inline(always)]
    pub const fn unpromoted(self) -> Self {
        match Self::from_index(self.index() % PROMOTION_OFFSET) {
            Some(kind) => kind,
            None => self,
        }
    }

    /// Whether this is one of the six promoted kinds.
    #[inline(always)]
    pub const fn is_promoted(self) -> bool {
        self.index() >= PROMOTION_OFFSET
    }

    /// How many pieces of this kind, promoted or not, a shogi set has.
    pub const fn in_set(self) -> u8 {
        match self.unpromoted() {
            Self::Pawn => 18,
            Self::Bishop | Self::Rook | Self::King => 2,
            _ => 4,
        }
    }

    /// The upper-case USI letter of the unpromoted kind.
    pub const fn letter(self) -> char {
        b"PLNSBRGK"[self.unpromoted().index()] as char
    }

    /// The unpromoted kind with this upper-case USI letter.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter() == letter)
    }

    /// The usual Japanese name, such as 歩, 成銀 or 龍.
    pub const fn japanese(self) -> &'static str {
        [
            "歩", "香", "桂", "銀", "角", "飛", "金", "玉", "と", "成香", "成桂", "成銀", "馬",
            "龍",
        ][self.index()]
    }

    /// Reads a Japanese name in any of its spellings, such as 王, 竜 or 全.
    pub fn from_japanese(name: &str) -> Option<Self> {
        match name {
            "王" | "王将" | "玉将" => Some(Self::King),
            "竜" | "竜王" | "龍王" => Some(Self::Dragon),
            "竜馬" | "龍馬" => Some(Self::Horse),
            "と金" => Some(Self::ProPawn),
            "杏" => Some(Self::ProLance),
            "圭" => Some(Self::ProKnight),
            "全" => Some(Self::ProSilver),
            "歩兵" => Some(Self::Pawn),
            "香車" => Some(Self::Lance),
            "桂馬" => Some(Self::Knight),
            "銀将" => Some(Self::Silver),
            "金将" => Some(Self::Gold),
            "角行" => Some(Self::Bishop),
            "飛車" => Some(Self::Rook),
            _ => Self::ALL.into_iter().find(|kind| kind.japanese() == name),
        }
    }

    /// Reads the USI spelling of a frozen kind: `G`, `B+` or `+B`.
    pub fn from_usi(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [letter] => Self::from_letter(letter.into()),
            [letter, b'+'] | [b'+', letter] => Self::from_letter(letter.into())?.promoted(),
            _ => None,
        }
    }

    /// The USI spelling of a frozen kind, such as `G` or `B+`.
    pub const fn usi(self) -> &'static str {
        [
            "P", "L", "N", "S", "B", "R", "G", "K", "P+", "L+", "N+", "S+", "B+", "R+",
        ][self.index()]
    }
}

/// Writes the English name.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; Kind::COUNT] = [
            "pawn",
            "lance",
            "knight",
            "silver",
            "bishop",
            "rook",
            "gold",
            "king",
            "tokin",
            "promoted lance",
            "promoted knight",
            "promoted silver",
            "horse",
            "dragon",
        ];
        f.pad(NAMES[self.index()])
    }
}

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Its owner.
    pub color: Color,
    /// Its kind.
    pub kind: Kind,
}

impl Piece {
    /// The piece of this owner and kind.
    #[inline(always)]
    pub const fn new(color: Color, kind: Kind) -> Self {
        Self { color, kind }
    }
}

/// Writes the SFEN spelling, such as `P` or `+r`.
impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.kind.is_promoted() { "+" } else { "" };
        let letter = match self.color {
            Color::Sente => self.kind.letter(),
            Color::Gote => self.kind.letter().to_ascii_lowercase(),
        };
        f.pad(&format!("{sign}{letter}"))
    }
}
