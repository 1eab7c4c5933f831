//! Opening books, in YaneuraOu's text format with the Freeze extension's words and suffixes.
//!
//! ```
//! use tsurara_engine::book::Book;
//!
//! let text = "#YANEURAOU-DB2016 1.00
//! sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1 z3Z3
//! 7g7f 3c3dzB 40 18 1";
//! let book = Book::from_text(text.to_owned())?;
//! assert_eq!(book.moves(&"startpos z3Z3".parse()?)[0].score, Some(40));
//! assert!(book.moves(&"startpos z2Z3".parse()?).is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod flip;
#[cfg(test)]
mod tests;
mod text;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fmt;
use std::sync::{Arc, LazyLock};

pub use text::{BookError, BookFault, HEADER};

use crate::search::{Score, score};
use crate::{Game, Position, Turn};
use text::Entries;

/// Moves that score within this of the best are played too.
const VARIETY: Score = 25;

/// What a book says of one move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move, which is legal.
    pub turn: Turn,
    /// The expected answer.
    pub reply: Option<Turn>,
    /// For the side to move.
    pub score: Option<Score>,
    /// Of the search that gave the score.
    pub depth: Option<u32>,
    /// How often it was played.
    pub count: Option<u64>,
    /// Whole lines, each with its `#` or `//`.
    pub comments: Vec<String>,
}

impl BookMove {
    /// A move of which nothing is known.
    pub fn new(turn: Turn) -> Self {
        Self {
            turn,
            reply: None,
            score: None,
            depth: None,
            count: None,
            comments: Vec::new(),
        }
    }
}

/// A position and its moves. It is displayed as its lines in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The position, with its freeze state.
    pub position: Position,
    /// No turn is there twice.
    pub moves: Vec<BookMove>,
    /// Whole lines, each with its `#` or `//`.
    pub comments: Vec<String>,
}

impl Entry {
    /// An entry without moves.
    pub fn new(position: Position) -> Self {
        Self {
            position,
            moves: Vec::new(),
            comments: Vec::new(),
        }
    }

    /// Adds a move. If it is there already, the deeper search stands, and all comments stay.
    pub fn add(&mut self, new: BookMove) {
        let Some(old) = self.moves.iter_mut().find(|old| old.turn == new.turn) else {
            return self.moves.push(new);
        };
        if (new.score.is_some(), new.depth) > (old.score.is_some(), old.depth) {
            (old.score, old.depth) = (new.score, new.depth);
            old.reply = new.reply.or(old.reply);
        }
        old.count = old.count.max(new.count);
        add_comments(&mut old.comments, new.comments);
    }

    /// Adds all that `other` says of the same position.
    pub fn merge(&mut self, other: Self) {
        other.moves.into_iter().for_each(|new| self.add(new));
        add_comments(&mut self.comments, other.comments);
    }

    /// Puts the best move first, and of equal ones the most played.
    pub fn sort(&mut self) {
        self.moves
            .sort_by_key(|known| (Reverse(known.score), Reverse(known.count), known.turn));
    }
}

fn add_comments(known: &mut Vec<String>, mut new: Vec<String>) {
    new.retain(|line| !known.contains(line));
    known.append(&mut new);
}

/// A checked book. It keeps its text and an index, so it takes little more memory than its file.
pub struct Book {
    text: Cow<'static, str>,
    /// Each position's key and where its lines start, in order.
    index: Vec<(u64, usize)>,
    has_freezes: bool,
}

impl Book {
    /// The book of Freeze Shogi that is built in.
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Book>> = LazyLock::new(|| {
            let book = Book::from_text(include_str!("built-in.db"));
            Arc::new(book.expect("the built-in book is sound"))
        });
        Arc::clone(&BUILT_IN)
    }

    /// Reads a book, and checks every position and move in it.
    pub fn from_text(text: impl Into<Cow<'static, str>>) -> Result<Self, BookError> {
        let text = text.into();
        let (mut index, mut has_freezes) = (Vec::new(), false);
        for read in Entries::new(&text) {
            let (start, Entry { position, .. }) = read?;
            index.push((position.key(), start));
            has_freezes |= !position.is_ordinary();
        }
        index.sort_unstable();
        Ok(Self {
            text,
            index,
            has_freezes,
        })
    }

    /// How many different positions it has.
    pub fn positions(&self) -> usize {
        self.index.chunk_by(|a, b| a.0 == b.0).count()
    }

    /// Whether any of its positions is one of Freeze Shogi.
    pub fn has_freezes(&self) -> bool {
        self.has_freezes
    }

    /// The comment lines before its first position.
    pub fn preface(&self) -> impl Iterator<Item = &str> {
        text::preface(&self.text)
    }

    /// Its entries in the file's order. A position may come more than once.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        Entries::new(&self.text).flatten().map(|(_, entry)| entry)
    }

    /// The moves for `position`, best first, with scores in the search's range and legal replies.
    /// The move number does not count; the freeze state does.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let mut entry = self.entry(position);
        // Large books hold only one of a position and its twin with the colours swapped.
        if entry.moves.is_empty()
            && let Some(twin) = flip::position(position)
        {
            entry.moves = self.entry(&twin).moves;
            entry.moves.iter_mut().for_each(flip::book_move);
        }
        entry.moves.retain_mut(|known| {
            let mut next = position.clone();
            let legal = next.try_play(known.turn).is_ok();
            known.reply.take_if(|reply| next.check(*reply).is_err());
            known.score = known
                .score
                .map(|value| value.clamp(score::loss_in(1), score::win_in(1)));
            legal
        });
        entry.sort();
        entry.moves
    }

    fn entry(&self, position: &Position) -> Entry {
        let key = position.key();
        let first = self.index.partition_point(|&(known, _)| known < key);
        let mut entry = Entry::new(position.clone());
        for &(_, start) in self.index[first..].iter().take_while(|at| at.0 == key) {
            if let Some(Ok((_, read))) = Entries::new(&self.text[start..]).next() {
                entry.merge(read);
            }
        }
        entry
    }

    /// One of the best moves at the end of `game`, picked by `random` in proportion to how often
    /// each was played.
    ///
    /// A book knows nothing of the game's history, so it leaves repetitions to the search. It
    /// also leaves it a position that is lost, or won by force.
    pub fn choose(&self, game: &Game, random: u64) -> Option<BookMove> {
        let mut moves = self.moves(game.position());
        let best = moves.first()?.score;
        if best.is_some_and(score::is_decided) {
            return None;
        }
        moves.retain(|known| {
            let mut next = game.position().clone();
            next.play_unchecked(known.turn);
            let repeats =
                (game.visits().iter()).any(|visit| visit.repetition_key == next.repetition_key());
            !repeats && known.score >= best.map(|best| best - VARIETY)
        });
        let weight = |known: &BookMove| u128::from(known.count.unwrap_or(0).max(1));
        let mut left = u128::from(random).checked_rem(moves.iter().map(weight).sum())?;
        moves.into_iter().find(|known| {
            let passed = left.checked_sub(weight(known));
            left = passed.unwrap_or(0);
            passed.is_none()
        })
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Book {{ positions: {} }}", self.positions())
    }
}
