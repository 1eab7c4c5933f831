//! SFEN, with the Freeze extension's words after the move number.

use std::fmt;
use std::iter::Peekable;
use std::str::{FromStr, SplitWhitespace};

use super::{Position, Setup, SetupError};
use crate::{Color, Freezes, FreezesError, Kind, Piece, Square, excerpt};

/// Far beyond any game, and far enough below `u32::MAX` that play cannot overflow it.
const MAX_MOVE_NUMBER: u32 = 1_000_000_000;

/// Why text is not the SFEN of a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SfenError {
    /// The text ends before this field.
    #[error("the SFEN lacks its {0}")]
    Missing(&'static str),
    /// The board has too few or too many ranks.
    #[error("\"{0}\" is neither startpos nor an SFEN board of 9 ranks")]
    Ranks(String),
    /// A rank has too few or too many squares.
    #[error("rank {0} of the SFEN does not have 9 squares")]
    Width(u8),
    /// A field is malformed.
    #[error("bad {field} \"{text}\" in the SFEN")]
    Field {
        /// Which field.
        field: &'static str,
        /// Its text, shortened.
        text: String,
    },
    /// The freeze counts are malformed.
    #[error(transparent)]
    Freezes(#[from] FreezesError),
    /// The text is well formed but the position cannot be.
    #[error("impossible position: {0}")]
    Impossible(SetupError),
}

fn bad(field: &'static str, text: &str) -> SfenError {
    SfenError::Field {
        field,
        text: excerpt(text),
    }
}

/// A position read from the head of a list of words, and which extension words it had.
pub(crate) struct SfenWords {
    pub(crate) position: Position,
    pub(crate) has_counts: bool,
    pub(crate) extended: bool,
}

impl SfenWords {
    /// Reads `startpos` or an SFEN, with or without the word `sfen`, and any extension words.
    pub(crate) fn read(words: &mut Peekable<SplitWhitespace<'_>>) -> Result<Self, SfenError> {
        let position = if words.next_if_eq(&"startpos").is_some() {
            Position::startpos()
        } else {
            words.next_if_eq(&"sfen");
            read_fields(words)?
        };
        let mut read = Self {
            position,
            has_counts: false,
            extended: false,
        };
        while let Some(word) = words.next_if(|word| word.starts_with(['z', 'Z'])) {
            read.extended = true;
            match Kind::from_usi(&word[1..]) {
                Some(_) if word.starts_with('Z') => {}
                Some(kind) if read.position.frozen().is_none() => {
                    read.position = read.position.with_frozen(Some(kind));
                }
                None if !read.has_counts && word.contains(|c: char| c.is_ascii_digit()) => {
                    read.position = read.position.with_freezes(word.parse::<Freezes>()?);
                    read.has_counts = true;
                }
                _ => return Err(bad("freeze word", word)),
            }
        }
        Ok(read)
    }
}

fn read_fields(words: &mut Peekable<SplitWhitespace<'_>>) -> Result<Position, SfenError> {
    let mut setup = Setup::default();
    read_board(words.next().ok_or(SfenError::Missing("board"))?, &mut setup)?;
    setup.side_to_move = match words.next().ok_or(SfenError::Missing("side to move"))? {
        "b" => Color::Sente,
        "w" => Color::Gote,
        other => return Err(bad("side to move", other)),
    };
    let hands = words.next().ok_or(SfenError::Missing("hands"))?;
    read_hands(hands, &mut setup).ok_or_else(|| bad("hands", hands))?;
    if let Some(word) = words.next_if(|word| *word != "moves" && !word.starts_with(['z', 'Z'])) {
        let number = word
            .parse()
            .ok()
            .filter(|&number| number <= MAX_MOVE_NUMBER);
        setup.move_number = number.ok_or_else(|| bad("move number", word))?;
    }
    Position::from_setup(&setup).map_err(SfenError::Impossible)
}

fn read_piece(letter: char) -> Option<Piece> {
    let color = if letter.is_ascii_uppercase() {
        Color::Sente
    } else {
        Color::Gote
    };
    Some(Piece::new(
        color,
        Kind::from_letter(letter.to_ascii_uppercase())?,
    ))
}

fn read_board(text: &str, setup: &mut Setup) -> Result<(), SfenError> {
    if text.split('/').count() != 9 {
        return Err(SfenError::Ranks(excerpt(text)));
    }
    for (rank, row) in (1..).zip(text.split('/')) {
        let mut files_left = 9_u8;
        let mut letters = row.chars();
        while let Some(letter) = letters.next() {
            let (piece, width) = match letter {
                '1'..='9' => (None, letter as u8 - b'0'),
                '+' => {
                    let base = letters.next().and_then(read_piece);
                    let piece =
                        base.and_then(|base| Some(Piece::new(base.color, base.kind.promoted()?)));
                    (Some(piece.ok_or_else(|| bad("piece in rank", row))?), 1)
                }
                _ => (
                    Some(read_piece(letter).ok_or_else(|| bad("piece in rank", row))?),
                    1,
                ),
            };
            let square = Square::new(files_left, rank).ok_or(SfenError::Width(rank))?;
            setup.board[square.index()] = piece;
            files_left = files_left
                .checked_sub(width)
                .ok_or(SfenError::Width(rank))?;
        }
        if files_left != 0 {
            return Err(SfenError::Width(rank));
        }
    }
    Ok(())
}

fn read_hands(text: &str, setup: &mut Setup) -> Option<()> {
    if text == "-" {
        return Some(());
    }
    for item in text.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let mut letters = item.chars();
        let piece = read_piece(letters.next_back()?).filter(|piece| piece.kind != Kind::King)?;
        let count: u8 = match letters.as_str() {
            "" => 1,
            digits => digits.parse().ok()?,
        };
        let hand = &mut setup.hands[piece.color.index()];
        *hand = hand.with(piece.kind, hand.count(piece.kind).saturating_add(count));
    }
    Some(())
}

/// Reads an SFEN or `startpos`, with any extension words. The move number may be left out.
impl FromStr for Position {
    type Err = SfenError;

    fn from_str(text: &str) -> Result<Self, SfenError> {
        let mut words = text.split_whitespace().peekable();
        let read = SfenWords::read(&mut words)?;
        words
            .next()
            .map_or(Ok(read.position), |word| Err(bad("last word", word)))
    }
}

/// Writes the SFEN, with extension words only where the position is not ordinary.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for rank in 1..=9 {
            self.write_rank(rank, f)?;
            f.write_str(if rank < 9 { "/" } else { " " })?;
        }
        f.write_str(["b ", "w "][self.side.index()])?;
        if self.hands.iter().all(|hand| hand.is_empty()) {
            f.write_str("-")?;
        }
        for color in Color::ALL {
            for kind in Kind::IN_HAND {
                match self.hand(color).count(kind) {
                    0 => {}
                    1 => write!(f, "{}", Piece::new(color, kind))?,
                    count => write!(f, "{count}{}", Piece::new(color, kind))?,
                }
            }
        }
        write!(f, " {}", self.move_number)?;
        if let Some(kind) = self.frozen() {
            write!(f, " z{}", kind.usi())?;
        }
        if !self.is_ordinary() {
            write!(f, " {}", self.freezes())?;
        }
        Ok(())
    }
}

impl Position {
    fn write_rank(&self, rank: u8, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut gap = 0;
        for square in (1..=9).rev().filter_map(|file| Square::new(file, rank)) {
            let piece = self.piece_at(square);
            gap += u8::from(piece.is_none());
            if gap > 0 && (piece.is_some() || square.file() == 1) {
                write!(f, "{}", std::mem::take(&mut gap))?;
            }
            if let Some(piece) = piece {
                write!(f, "{piece}")?;
            }
        }
        Ok(())
    }
}
