//! Where games begin: lines from a file, random moves, and a generator of balanced openings.
//!
//! ```
//! use tsurara_selfplay::openings::Book;
//!
//! let book = Book::parse("# Two openings\nstartpos moves 7g7f\nposition startpos moves 2g2f\n")?;
//! assert_eq!(book.lines(), 2);
//! # Ok::<(), tsurara_selfplay::openings::BookError>(())
//! ```

mod balanced;

use encoding_rs::{SHIFT_JIS, UTF_8};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::{Serialize, Serializer};
use tsurara_engine::{Freezes, Game, GameText, Move, Position};

use crate::batch::Error;

pub use balanced::{Recipe, generate};

/// How often random moves are drawn afresh when they end the game.
const ATTEMPTS: usize = 100;
const MOST_RANDOM_PLIES: u32 = 1000;

/// What random numbers are drawn for. Each use has a key of its own, so none disturbs another.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    BookOrder = 1,
    Moves = 2,
    FreezeCounts = 3,
    Balanced = 4,
}

/// The random numbers of one game, which depend on nothing else.
pub(crate) fn random(seed: u64, purpose: Purpose, number: u64) -> ChaCha8Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8] = purpose as u8;
    let mut generator = ChaCha8Rng::from_seed(key);
    generator.set_stream(number);
    generator
}

/// Why a file of openings cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// One line is at fault.
    #[error("line {line}: {reason}")]
    Line {
        /// The line, from 1.
        line: usize,
        /// What is wrong with it.
        reason: String,
    },
    /// There are only blank lines and comments.
    #[error("there is no opening in it")]
    Empty,
}

#[derive(Clone, Debug)]
struct Entry {
    line: usize,
    /// Kept as text, which is several times smaller than a position.
    text: Box<str>,
    stated: Option<Freezes>,
    /// Whether it has a freeze in its moves, or starts under one.
    freezes_something: bool,
}

impl Entry {
    fn parse(line: usize, text: &str) -> Result<Self, String> {
        let parsed: GameText = text.parse().map_err(|error| format!("{error}"))?;
        let game = parsed.to_game(None).map_err(|error| error.to_string())?;
        if game.outcome().is_some() {
            return Err("the game is over already".to_owned());
        }
        let has_counts = parsed.start_freezes.or(parsed.final_freezes).is_some();
        Ok(Self {
            line,
            text: text.into(),
            stated: has_counts.then(|| game.start().freezes()),
            freezes_something: game.start().frozen().is_some()
                || game.turns().iter().any(|turn| turn.freeze.is_some()),
        })
    }

    fn game(&self, counts: Option<Freezes>) -> Result<Game, Error> {
        let counts = counts.or(self.stated).unwrap_or(Freezes::STANDARD);
        let game = self.text.parse().and_then(|mut text: GameText| {
            (text.start_freezes, text.final_freezes) = (Some(counts), None);
            text.to_game(None)
        });
        game.map_err(|error| {
            let (line, Freezes { sente, gote }) = (self.line, counts);
            Error::Invalid(format!(
                "line {line} of the openings, with {sente}:{gote} freezes: {error}"
            ))
        })
    }
}

/// The openings of a file. The default is the start position alone.
#[derive(Clone, Debug)]
pub struct Book {
    entries: Vec<Entry>,
}

impl Default for Book {
    fn default() -> Self {
        let text = "startpos".into();
        Self {
            entries: vec![Entry {
                line: 1,
                text,
                stated: None,
                freezes_something: false,
            }],
        }
    }
}

impl Book {
    /// Reads one opening a line: whatever may follow `position` in USI, with or without that
    /// word, or a bare SFEN. A `#` begins a comment.
    pub fn parse(text: &str) -> Result<Self, BookError> {
        let mut entries = Vec::new();
        for (line, text) in (1..).zip(text.lines()) {
            let text = text.split('#').next().unwrap_or_default();
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                let entry = Entry::parse(line, text);
                entries.push(entry.map_err(|reason| BookError::Line { line, reason })?);
            }
        }
        if entries.is_empty() {
            return Err(BookError::Empty);
        }
        Ok(Self { entries })
    }

    /// As [`Book::parse`], for a file in UTF-8, Shift_JIS, or UTF-16 with its byte order mark.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BookError> {
        let encoding = str::from_utf8(bytes).map_or(SHIFT_JIS, |_| UTF_8);
        Self::parse(&encoding.decode(bytes).0)
    }

    /// The number of openings.
    pub fn lines(&self) -> usize {
        self.entries.len()
    }
}

/// A book is known by its content, so that it may lie at another path on each machine.
impl Serialize for Book {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut checksum = crc32fast::Hasher::new();
        for entry in &self.entries {
            checksum.update(entry.text.as_bytes());
            checksum.update(b"\n");
        }
        let (lines, checksum) = (self.lines(), checksum.finalize());
        serializer.collect_str(&format_args!("{lines} lines, CRC-32 {checksum:08x}"))
    }
}

/// How the games of a run begin: with a line of the book, then random moves without freezes.
#[derive(Clone, Debug, Serialize)]
pub struct Openings {
    /// Its lines are used in an order shuffled by the seed, all of them before any comes again.
    pub book: Book,
    /// The random plies after the book's line.
    pub random_plies: u32,
}

impl Default for Openings {
    fn default() -> Self {
        Self {
            book: Book::default(),
            random_plies: 8,
        }
    }
}

/// Deals the openings of one run.
pub(crate) struct Dealer<'a> {
    order: Vec<&'a Entry>,
    random_plies: u32,
    seed: u64,
}

impl<'a> Dealer<'a> {
    /// Checks that every line can be played with each of `counts`; none stands for a line's own.
    pub(crate) fn new(
        openings: &'a Openings,
        seed: u64,
        counts: &[Option<Freezes>],
    ) -> Result<Self, Error> {
        if openings.random_plies > MOST_RANDOM_PLIES {
            return Err(Error::Invalid(format!(
                "at most {MOST_RANDOM_PLIES} plies can be random"
            )));
        }
        if counts
            .iter()
            .flatten()
            .any(|counts| counts.sente.max(counts.gote) > Freezes::MAX)
        {
            return Err(Error::Invalid(format!(
                "a player has at most {} freezes",
                Freezes::MAX
            )));
        }
        let mut order: Vec<_> = openings.book.entries.iter().collect();
        let counts = if counts.is_empty() { &[None] } else { counts };
        for entry in order.iter().filter(|entry| entry.freezes_something) {
            counts
                .iter()
                .try_for_each(|&counts| entry.game(counts).map(drop))?;
        }
        order.shuffle(&mut random(seed, Purpose::BookOrder, 0));
        Ok(Self {
            order,
            random_plies: openings.random_plies,
            seed,
        })
    }

    /// Whether a line holds a freeze, whatever the counts.
    pub(crate) fn freezes_something(&self) -> bool {
        self.order.iter().any(|entry| entry.freezes_something)
    }

    /// Whether a line gives anybody a freeze when it keeps its own counts.
    pub(crate) fn grants_freezes(&self) -> bool {
        self.order
            .iter()
            .any(|entry| entry.stated != Some(Freezes::NONE))
    }

    /// Opening `index`, from 0. Its moves do not depend on `counts`.
    pub(crate) fn deal(&self, index: u64, counts: Option<Freezes>) -> Result<Game, Error> {
        let line = self.order[(index % self.order.len() as u64) as usize].game(counts)?;
        let mut generator = random(self.seed, Purpose::Moves, index);
        let extended = (0..ATTEMPTS).find_map(|_| {
            let mut game = line.clone();
            for _ in 0..self.random_plies {
                play_random(&mut game, &mut generator)?;
            }
            Some(game)
        });
        Ok(extended.unwrap_or(line))
    }
}

/// Plays a random move, and fails if that ends the game.
fn play_random(game: &mut Game, generator: &mut impl Rng) -> Option<()> {
    let mv = *sorted_moves(game.position()).choose(generator)?;
    game.try_play(mv.into()).ok()?;
    game.outcome().is_none().then_some(())
}

/// Sorted, so that a seed's openings outlast changes to the move generator.
fn sorted_moves(position: &Position) -> Vec<Move> {
    let mut moves = position.legal_moves().to_vec();
    moves.sort_unstable();
    moves
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use tsurara_engine::Freezes;

    use super::{Book, Dealer, Openings};

    fn openings(text: &str) -> Openings {
        Openings {
            book: Book::parse(text).unwrap(),
            random_plies: 0,
        }
    }

    #[test]
    fn every_line_is_used_before_any_comes_again() {
        let openings = openings(
            "\u{feff}startpos moves 7g7f # 角道\r\n\r\nposition startpos moves 2g2f z1Z2\r\n\
             4k4/9/9/9/9/9/9/9/4K4 w G 1\r\n",
        );
        let dealer = Dealer::new(&openings, 5, &[None]).unwrap();
        let dealt: BTreeSet<_> = (3..6)
            .map(|n| dealer.deal(n, None).unwrap().to_string())
            .collect();
        let expected = [
            "sfen 4k4/9/9/9/9/9/9/9/4K4 w G 1 z3Z3",
            "startpos z1Z2 moves 2g2f",
            "startpos z3Z3 moves 7g7f",
        ];
        assert_eq!(Vec::from_iter(dealt), expected);
    }

    #[test]
    fn counts_that_are_given_replace_a_lines_own() {
        let openings = openings("\nstartpos z3Z3 moves 7g7fzG");
        let counts = Some(Freezes { sente: 1, gote: 0 });
        let game = Dealer::new(&openings, 0, &[counts])
            .unwrap()
            .deal(0, counts)
            .unwrap();
        assert_eq!(game.to_string(), "startpos z0Z1 moves 7g7fzG");
        let error = Dealer::new(&openings, 0, &[Some(Freezes::NONE)])
            .err()
            .unwrap();
        assert!(
            error
                .to_string()
                .starts_with("line 2 of the openings, with 0:0"),
            "{error}"
        );
    }

    #[test]
    fn bad_books_are_refused_by_line() {
        let error = |text| Book::parse(text).unwrap_err().to_string();
        assert!(error("startpos\nstartpos moves 7g7e").starts_with("line 2: move 1"));
        assert_eq!(
            error("8k/8G/8P/9/9/9/9/9/K8 w - 1"),
            "line 1: the game is over already"
        );
        assert_eq!(error("# nothing\n"), "there is no opening in it");
    }
}
