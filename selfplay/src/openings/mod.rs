//! Where games begin: lines from a file, random moves, the formations that people play, and a
//! generator of balanced openings.
//!
//! ```
//! use tsurara_selfplay::openings::Lines;
//!
//! let lines = Lines::parse("# Two openings\nstartpos moves 7g7f\nposition startpos moves 2g2f\n")?;
//! assert_eq!(lines.count(), 2);
//! # Ok::<(), tsurara_selfplay::openings::LinesError>(())
//! ```

mod balanced;
mod entering;
mod formations;
mod repertoire;
mod variety;

use std::path::Path;

use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde::{Serialize, Serializer};
use tsurara_arena::Error;
use tsurara_engine::{Freezes, Game, GameText, Move, Position};

pub use balanced::Recipe;
pub use variety::Variety;

use formations::Finish;

/// How often random moves are drawn afresh when they end the game.
const ATTEMPTS: usize = 100;
const MOST_RANDOM_PLIES: u32 = 1000;
const LARGEST_FILE: usize = 512 << 20;

/// What random numbers are drawn for. Each use has a key of its own, so none disturbs another.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    BookOrder = 1,
    Moves = 2,
    FreezeCounts = 3,
    Balanced = 4,
    Variety = 5,
    Careless = 6,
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
pub enum LinesError {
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
pub struct Lines {
    entries: Vec<Entry>,
}

impl Default for Lines {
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

impl Lines {
    /// Reads one opening a line: whatever may follow `position` in USI, with or without that
    /// word, or a bare SFEN. A `#` begins a comment.
    pub fn parse(text: &str) -> Result<Self, LinesError> {
        let mut entries = Vec::new();
        for (line, text) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let text = text.split('#').next().unwrap_or_default();
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                let entry = Entry::parse(line, text);
                entries.push(entry.map_err(|reason| LinesError::Line { line, reason })?);
            }
        }
        if entries.is_empty() {
            return Err(LinesError::Empty);
        }
        Ok(Self { entries })
    }

    /// As [`Lines::parse`], for the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(&tsurara_files::read_text(path, LARGEST_FILE)?).map_err(|error| {
            Error::Invalid(format!(
                "cannot read the openings in {}: {error}",
                path.display()
            ))
        })
    }

    /// The number of openings.
    pub fn count(&self) -> usize {
        self.entries.len()
    }
}

/// Lines are known by their content, so that their file may lie at another path on each machine.
impl Serialize for Lines {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut checksum = crc32fast::Hasher::new();
        for entry in &self.entries {
            checksum.update(entry.text.as_bytes());
            checksum.update(b"\n");
        }
        let (lines, checksum) = (self.count(), checksum.finalize());
        serializer.collect_str(&format_args!("{lines} lines, CRC-32 {checksum:08x}"))
    }
}

/// How the games of a run begin: with one of the lines, then random moves without freezes.
#[derive(Clone, Debug, Serialize)]
pub struct Openings {
    /// They are used in an order shuffled by the seed, all of them before any comes again.
    #[serde(rename = "book")]
    pub lines: Lines,
    /// The random plies after the line.
    pub random_plies: u32,
    /// The games that begin in another way.
    #[serde(skip_serializing_if = "Variety::is_none")]
    pub variety: Variety,
}

impl Default for Openings {
    fn default() -> Self {
        Self {
            lines: Lines::default(),
            random_plies: 8,
            variety: Variety::default(),
        }
    }
}

/// Deals the openings of one run.
pub(crate) struct Dealer<'a> {
    order: Vec<&'a Entry>,
    random_plies: u32,
    variety: Variety,
    finish: Finish,
    counts: Vec<Option<Freezes>>,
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
        if openings.variety.total() > 100 {
            let reason =
                "formations, handicaps and entering kings add up to more than 100% of the games";
            return Err(Error::Invalid(reason.to_owned()));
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
        let mut order: Vec<_> = openings.lines.entries.iter().collect();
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
            variety: openings.variety,
            finish: Finish::Scattered,
            counts: counts.to_vec(),
            seed,
        })
    }

    /// Whether a line holds a freeze, whatever the counts.
    pub(crate) fn freezes_something(&self) -> bool {
        self.order.iter().any(|entry| entry.freezes_something)
    }

    /// Whether a line gives anybody a freeze when it keeps its own counts.
    pub(crate) fn grants_freezes(&self) -> bool {
        let mut lines = self.order.iter();
        !self.variety.is_none() || lines.any(|entry| entry.stated != Some(Freezes::NONE))
    }

    /// Whether any game can be one of Freeze Shogi.
    pub(crate) fn has_freezes(&self) -> bool {
        let grants = |counts: &Option<Freezes>| {
            counts.map_or(self.grants_freezes(), |counts| counts != Freezes::NONE)
        };
        self.freezes_something() || self.counts.iter().any(grants)
    }

    /// Opening `index`, from 0. Its moves do not depend on who has the freezes of `counts`.
    pub(crate) fn deal(&self, index: u64, counts: Option<Freezes>) -> Result<Game, Error> {
        let lot = &mut random(self.seed, Purpose::Variety, index);
        let freezes = counts.unwrap_or(Freezes::STANDARD);
        if let Some(game) = self.variety.draw(freezes, self.finish, lot) {
            return Ok(game);
        }
        let line = self.order[(index % self.order.len() as u64) as usize].game(counts)?;
        let mut generator = random(self.seed, Purpose::Moves, index);
        let extended = (0..ATTEMPTS).find_map(|_| {
            let mut game = line.clone();
            for _ in 0..self.random_plies {
                let mv = *sorted_moves(game.position()).choose(&mut generator)?;
                play_on(&mut game, mv)?;
            }
            Some(game)
        });
        Ok(extended.unwrap_or(line))
    }
}

/// Plays `mv`, unless that would end the game.
fn play_on(game: &mut Game, mv: Move) -> Option<()> {
    game.try_play(mv.into()).ok()?;
    if game.outcome().is_some() {
        game.undo();
        return None;
    }
    Some(())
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

    use super::{Dealer, Lines, Openings, Variety};

    fn openings(text: &str) -> Openings {
        Openings {
            lines: Lines::parse(text).unwrap(),
            random_plies: 0,
            ..Openings::default()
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
    fn formations_and_handicaps_do_not_come_up_twice() {
        const GAMES: u64 = 1000;
        let variety = Variety {
            formations: 80,
            handicaps: 20,
            entering_kings: 0,
        };
        let openings = Openings {
            variety,
            ..Openings::default()
        };
        for counts in [Freezes::NONE, Freezes::STANDARD].map(Some) {
            let dealer = Dealer::new(&openings, 1, &[counts]).unwrap();
            let start = |number| dealer.deal(number, counts).unwrap().position().key();
            let starts: BTreeSet<_> = (0..GAMES).map(start).collect();
            assert_eq!(starts.len() as u64, GAMES, "{counts:?}");
        }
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
    fn a_comment_ends_at_a_bare_carriage_return() {
        assert_eq!(
            Lines::parse("startpos # one\rstartpos moves 2g2f\r")
                .unwrap()
                .count(),
            2
        );
    }

    #[test]
    fn bad_books_are_refused_by_line() {
        let error = |text| Lines::parse(text).unwrap_err().to_string();
        assert!(error("startpos\nstartpos moves 7g7e").starts_with("line 2: move 1"));
        assert_eq!(
            error("8k/8G/8P/9/9/9/9/9/K8 w - 1"),
            "line 1: the game is over already"
        );
        assert_eq!(error("# nothing\n"), "there is no opening in it");
    }
}
