//! Answering `go` from the opening book.

use std::hash::{BuildHasher, RandomState};

use tsurara_engine::Skill;
use tsurara_engine::book::{Book, BookMove};

use super::go::Go;
use super::options::Options;
use super::rules::Situation;

/// The move to play without a search, if `go` is for a move in a game and the book has one.
pub(super) fn consult(situation: &Situation, go: &Go, options: &Options) -> Option<BookMove> {
    let timed = go.clocks.is_some() || go.movetime.is_some();
    let studied = go.infinite
        || go.depth.is_some()
        || go.nodes.is_some()
        || !go.only.is_empty()
        || options.multipv > 1
        || options.analysing;
    // A level that takes freezes from either player makes it another game than the book's.
    let whole = situation.restrictions.freezes == Some(situation.game.position().freezes());
    if !(options.own_book && options.skill == Skill::MAX && timed && whole) || studied {
        return None;
    }
    let book = options.book.clone().unwrap_or_else(Book::built_in);
    book.choose(&situation.game, RandomState::new().hash_one(0))
}
