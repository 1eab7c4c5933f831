//! A book's lines: `sfen …`, then `move reply score depth count` for each of its moves.

use std::fmt::{self, Display};
use std::iter::Peekable;
use std::str::FromStr;

use super::{BookMove, Entry};
use crate::{IllegalTurn, Position, SfenError, Turn, UsiTurn, UsiTurnError, excerpt};

/// The first line of a book.
pub const HEADER: &str = "#YANEURAOU-DB2016 1.00";
const FAMILY: &str = "#YANEURAOU-DB";
/// Starts a comment that counts the positions, which any change would make untrue.
const COUNT_COMMENT: &str = "# NOE:";
/// Stands for a column without a value.
const NONE: &str = "none";
/// What books write where there is no move.
const NO_MOVES: [&str; 4] = [NONE, "resign", "win", "null"];

/// Where and why text is not a book.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {fault}")]
#[non_exhaustive]
pub struct BookError {
    /// From 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: BookFault,
}

/// What is wrong with a line of a book.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BookFault {
    /// The header names another version.
    #[error("the book is in the format \"{0}\", and only {HEADER} is known")]
    Version(String),
    /// Something other than a comment comes before the first position.
    #[error("expected a line that starts with sfen, not \"{0}\"")]
    NoPosition(String),
    /// A position is bad.
    #[error(transparent)]
    Sfen(#[from] SfenError),
    /// A move or a reply is malformed.
    #[error(transparent)]
    Move(#[from] UsiTurnError),
    /// A move breaks a rule.
    #[error("{0} is illegal: {1}")]
    Illegal(Turn, IllegalTurn),
    /// A column is not a number.
    #[error("bad {0} \"{1}\"")]
    Number(&'static str, String),
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    start: usize,
    text: &'a str,
}

/// The lines that are not blank, whichever way they end.
struct Lines<'a> {
    text: &'a str,
    start: usize,
    number: usize,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            start: 0,
            number: 0,
        }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        loop {
            let start = self.start;
            let rest = self.text.get(start..)?;
            let ending = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
            let (text, after) = rest.split_at(ending.unwrap_or(rest.len()));
            self.start += text.len() + 1 + usize::from(after.starts_with("\r\n"));
            self.number += 1;
            // Files that were joined have a byte order mark in the middle.
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                return Some(Line {
                    number: self.number,
                    start,
                    text,
                });
            }
        }
    }
}

fn is_comment(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}

fn is_worth_keeping(comment: &str) -> bool {
    !comment.starts_with(FAMILY) && !comment.starts_with(COUNT_COMMENT)
}

pub(super) fn preface(text: &str) -> impl Iterator<Item = &str> {
    Lines::new(text)
        .map(|line| line.text)
        .take_while(|text| is_comment(text))
        .filter(|text| is_worth_keeping(text))
}

/// Each entry of a book, with where its lines start.
pub(super) struct Entries<'a>(Peekable<Lines<'a>>);

impl<'a> Entries<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self(Lines::new(text).peekable())
    }

    fn read(&mut self) -> Result<Option<(usize, Entry)>, BookError> {
        let mut read = None;
        while let Some(line) = self
            .0
            .next_if(|line| read.is_none() || !line.text.starts_with("sfen"))
        {
            take_line(line, &mut read).map_err(|fault| BookError {
                line: line.number,
                fault,
            })?;
        }
        Ok(read)
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<(usize, Entry), BookError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

fn take_line(line: Line<'_>, read: &mut Option<(usize, Entry)>) -> Result<(), BookFault> {
    let Line { start, text, .. } = line;
    if text.starts_with(FAMILY) && !text.split_whitespace().eq(HEADER.split(' ')) {
        return Err(BookFault::Version(excerpt(text)));
    }
    match read {
        None if is_comment(text) => {}
        None if text.starts_with("sfen") => *read = Some((start, Entry::new(text.parse()?))),
        None => return Err(BookFault::NoPosition(excerpt(text))),
        Some((_, entry)) if is_comment(text) => {
            let last = entry.moves.last_mut();
            last.map_or(&mut entry.comments, |last| &mut last.comments)
                .extend(is_worth_keeping(text).then(|| text.to_owned()));
        }
        Some((_, entry)) => {
            if let Some(new) = read_move(text, &entry.position)? {
                entry.add(new);
            }
        }
    }
    Ok(())
}

fn read_move(text: &str, position: &Position) -> Result<Option<BookMove>, BookFault> {
    let mut words = text.split_whitespace().peekable();
    let mut column = || words.next_if(|word| !is_comment(word));
    let Some(read) = turn(column())? else {
        return Ok(None);
    };
    let legal = read.check(position);
    let mut new = BookMove::new(legal.map_err(|cause| BookFault::Illegal(read.turn, cause))?);
    new.reply = turn(column())?.map(|reply| reply.turn);
    new.score = number("score", column())?;
    new.depth = number("depth", column())?;
    new.count = number("count", column())?;
    let rest = words.collect::<Vec<_>>().join(" ");
    if is_comment(&rest) {
        new.comments.push(rest);
    } else if !rest.is_empty() {
        new.comments.push(format!("#{rest}"));
    }
    Ok(Some(new))
}

fn turn(word: Option<&str>) -> Result<Option<UsiTurn>, UsiTurnError> {
    word.filter(|word| !NO_MOVES.iter().any(|none| none.eq_ignore_ascii_case(word)))
        .map(str::parse)
        .transpose()
}

fn number<T: FromStr>(name: &'static str, word: Option<&str>) -> Result<Option<T>, BookFault> {
    word.filter(|word| !word.eq_ignore_ascii_case(NONE))
        .map(|word| {
            word.parse()
                .map_err(|_| BookFault::Number(name, excerpt(word)))
        })
        .transpose()
}

struct Column<T>(Option<T>);

impl<T: Display> Display for Column<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(f),
            None => f.write_str(NONE),
        }
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "sfen {}", self.position)?;
        self.comments
            .iter()
            .try_for_each(|line| writeln!(f, "{line}"))?;
        for known in &self.moves {
            let (reply, score, depth) = (
                Column(known.reply),
                Column(known.score),
                Column(known.depth),
            );
            write!(f, "{} {reply} {score} {depth}", known.turn)?;
            match known.count {
                Some(count) => writeln!(f, " {count}")?,
                None => writeln!(f)?,
            }
            known
                .comments
                .iter()
                .try_for_each(|line| writeln!(f, "{line}"))?;
        }
        Ok(())
    }
}
