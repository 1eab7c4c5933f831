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

pub use flip::{twin, twin_turn};
pub use text::{BookError, BookFault, Content, HEADER, lines};

use crate::search::{Score, score};
use crate::{Game, Position, Turn};

/// The largest file to read as a book: room for some ten million positions.
pub const MAX_BYTES: usize = 2000 << 20;
/// Further bad lines are only counted.
const MOST_BAD_LINES: usize = 100;

/// Which of a book's moves may be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookPolicy {
    /// The last move number at which the book is used.
    pub last_ply: u32,
    /// How far below the best a move may score.
    pub eval_diff: Score,
    /// The lowest score that sente and gote accept.
    pub eval_limit: [Score; 2],
    /// Moves that state a smaller depth are ignored.
    pub depth_limit: u32,
}

impl Default for BookPolicy {
    fn default() -> Self {
        Self {
            last_ply: u32::MAX,
            eval_diff: 25,
            eval_limit: [Score::MIN; 2],
            depth_limit: 0,
        }
    }
}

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
    /// Whole lines, most with a `#` or `//`.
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

    /// Whether a search gave its score. Books made from records write a score and a depth of 0.
    pub fn is_searched(&self) -> bool {
        self.score.is_some() && self.depth != Some(0)
    }

    /// Whether its score is better founded than `other`'s.
    pub fn is_deeper_than(&self, other: &Self) -> bool {
        let grounds = |it: &Self| (it.is_searched(), it.score.and(it.depth), it.score.is_some());
        grounds(self) > grounds(other)
    }

    /// A key that sorts the best move first, and of equal ones the most played and the most
    /// natural: without a freeze, and promoting.
    pub fn rank(&self) -> impl Ord + use<> {
        let (turn, worth) = (self.turn, (self.is_searched(), self.score, self.count));
        (
            Reverse(worth),
            turn.freeze.is_some(),
            !turn.mv.promotes(),
            turn,
        )
    }
}

/// A checked book. It keeps its text and an index, so it takes little more memory than its file.
pub struct Book {
    text: Cow<'static, str>,
    /// Each position's key and where its lines start, in order.
    index: Vec<(u64, usize)>,
    has_freezes: bool,
    bad_lines: Vec<BookError>,
    bad_line_count: usize,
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

    /// Reads a book, and checks every position and move in it. [`Book::bad_lines`] are passed
    /// over. It fails only if the text is of another format, or has bad lines and no position.
    pub fn from_text(text: impl Into<Cow<'static, str>>) -> Result<Self, BookError> {
        let text = text.into();
        let (mut index, mut has_freezes, mut start) = (Vec::new(), false, 0);
        let (mut bad_lines, mut bad_line_count) = (Vec::new(), 0);
        for (line, (raw, content)) in (1..).zip(lines(&text)) {
            match content {
                Content::Position(Ok(position)) => {
                    index.push((position.key(), start));
                    has_freezes |= !position.is_ordinary();
                }
                Content::Bad(fault @ BookFault::Version(_)) if index.is_empty() => {
                    return Err(BookError { line, fault });
                }
                Content::Position(Err(fault)) | Content::Bad(fault) => {
                    bad_line_count += 1;
                    bad_lines.push(BookError { line, fault });
                    bad_lines.truncate(MOST_BAD_LINES);
                }
                _ => {}
            }
            start += raw.len();
        }
        if index.is_empty() && !bad_lines.is_empty() {
            return Err(bad_lines.swap_remove(0));
        }
        index.sort_unstable();
        Ok(Self {
            text,
            index,
            has_freezes,
            bad_lines,
            bad_line_count,
        })
    }

    /// The text that it was read from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The first hundred lines that could not be used. A bad position takes its moves with it.
    pub fn bad_lines(&self) -> &[BookError] {
        &self.bad_lines
    }

    /// How many lines could not be used.
    pub fn bad_line_count(&self) -> usize {
        self.bad_line_count
    }

    /// How many different positions it has.
    pub fn positions(&self) -> usize {
        self.index.chunk_by(|a, b| a.0 == b.0).count()
    }

    /// Whether any of its positions is one of Freeze Shogi.
    pub fn has_freezes(&self) -> bool {
        self.has_freezes
    }

    /// The moves for `position`, best first, with scores in the search's range and legal replies.
    /// The move number does not count; the freeze state does.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let mut moves = self.listed(position);
        if moves.is_empty()
            && let Some(twin) = twin(position)
        {
            moves = self.listed(&twin);
            moves.iter_mut().for_each(BookMove::flip);
        }
        let is_searched = moves.iter().any(BookMove::is_searched);
        moves.retain_mut(|known| {
            let Ok(next) = position.after(known.turn) else {
                return false;
            };
            known.reply.take_if(|reply| next.check(*reply).is_err());
            known.score = (known.score)
                .filter(|_| known.is_searched() == is_searched)
                .map(|value| value.clamp(score::loss_in(1), score::win_in(1)));
            true
        });
        moves.sort_by_key(BookMove::rank);
        moves
    }

    /// The moves under every line that names `position`. Of two for one turn the deeper stands.
    fn listed(&self, position: &Position) -> Vec<BookMove> {
        let key = position.key();
        let first = self.index.partition_point(|&(known, _)| known < key);
        let mut moves: Vec<BookMove> = Vec::new();
        for &(_, start) in self.index[first..].iter().take_while(|at| at.0 == key) {
            let mut last: Option<usize> = None;
            for (_, content) in lines(&self.text[start..]).skip(1) {
                let comment = match content {
                    Content::Position(_) => break,
                    Content::Comment(text) => text,
                    Content::Move(new, remark) => {
                        last = Some(add(&mut moves, new));
                        remark
                    }
                    Content::Bad(_) => {
                        last = None;
                        continue;
                    }
                    Content::Nothing => continue,
                };
                if let Some(last) = last.filter(|_| !comment.is_empty()) {
                    moves[last].comments.push(comment.into());
                }
            }
        }
        moves
    }

    /// As [`Book::choose_by`], with the default policy.
    pub fn choose(&self, game: &Game, random: u64) -> Option<BookMove> {
        self.choose_by(game, &BookPolicy::default(), random)
    }

    /// One of the best moves at the end of `game`, picked by `random` in proportion to how often
    /// each was played.
    ///
    /// A book knows nothing of the game's history, so it leaves repetitions to the search. It
    /// also leaves it a position that is lost, or won by force.
    pub fn choose_by(&self, game: &Game, policy: &BookPolicy, random: u64) -> Option<BookMove> {
        let position = game.position();
        let mut moves = self.moves(position);
        moves.retain(|known| known.depth.is_none_or(|depth| depth >= policy.depth_limit));
        let best = moves.first()?.score;
        if best.is_some_and(score::is_decided) || position.move_number() > policy.last_ply {
            return None;
        }
        let limit = policy.eval_limit[position.side_to_move().index()];
        let floor = best.map(|best| best.saturating_sub(policy.eval_diff).max(limit));
        moves.retain(|known| {
            let next = game.position().after_unchecked(known.turn);
            let repeats =
                (game.visits().iter()).any(|visit| visit.repetition_key == next.repetition_key());
            !repeats && known.score >= floor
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

/// Adds `new` to what is known of its turn, and returns its place.
fn add(moves: &mut Vec<BookMove>, new: BookMove) -> usize {
    let Some(place) = moves.iter().position(|old| old.turn == new.turn) else {
        moves.push(new);
        return moves.len() - 1;
    };
    let old = &mut moves[place];
    if new.is_deeper_than(old) {
        (old.score, old.depth, old.reply) = (new.score, new.depth, new.reply.or(old.reply));
    }
    old.count = old.count.max(new.count);
    place
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Book {{ positions: {} }}", self.positions())
    }
}
