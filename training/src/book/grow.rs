//! Growing a book. The file is the whole state, so any book can be grown further.

use std::path::Path;
use std::time::{Duration, Instant};

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use tsurara_arena::thread_pool;
use tsurara_engine::book::{self, Book, BookMove};
use tsurara_engine::search::{Control, Depth, Limits};
use tsurara_engine::{Game, Kind, Position, Restrictions, Turn};
use tsurara_files::{Durability, Fingerprint, Lock, decode, encode_like, write_whole};

use super::backup::{Listed, depth_of};
use super::draft::Draft;
use super::frontier::{self, Task, declined_promotions};
use super::{Error, Played};

/// Positions are searched in rounds whose size does not depend on the threads, so neither does
/// the book. A round is this large, or this part of a larger book.
const SMALLEST_ROUND: usize = 32;
const ROUND_DIVISOR: usize = 64;
const SAVE_INTERVAL: Duration = Duration::from_secs(10);
/// A search that falls short of the depth that it needs by no more than this is repeated, with up
/// to this many times the nodes.
pub(super) const SHORTFALL: u32 = 3;
const OVERTIME: u64 = 8;
const HASH_BYTES_PER_NODE: u64 = 32;
const LARGEST_HASH_MB: u64 = 256;

/// How to grow a book.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Growth {
    /// Where the lines begin.
    pub root: Position,
    /// How many positions the book should have in the end.
    pub positions: usize,
    /// Nodes for each search.
    pub nodes: u64,
    /// How many moves each search lists. The root gets all of them.
    pub width: usize,
    /// Lines to follow before the engine's own.
    pub played: Played,
    /// Extends only the main lines, until each has this many plies. A main line is best play after
    /// one of the `width` best first moves, or after one that is `played`.
    pub main_lines: Option<u16>,
    /// How many searches run at once.
    pub threads: usize,
    /// Ends the work early with [`Error::Interrupted`], once the book is saved.
    pub stop: Control,
}

impl Growth {
    /// A thousand positions from `root`, on one thread.
    pub fn new(root: Position) -> Self {
        Self {
            root,
            positions: 1000,
            nodes: 1_000_000,
            width: 4,
            played: Played::default(),
            main_lines: None,
            threads: 1,
            stop: Control::new(),
        }
    }

    /// Somewhat more than the depth of our searches. Moves that are known more deeply get no
    /// rivals from us, whose shallow scores could outrank them.
    pub(super) fn reach(&self) -> u32 {
        self.nodes.ilog2() + SHORTFALL
    }

    /// The moves that `task` lacks, each searched as deeply as the others there.
    fn complete(&self, task: &Task) -> Result<Vec<BookMove>, Error> {
        let position = &task.position;
        let (mut moves, mut depth) = (Vec::new(), depth_of(&task.known));
        if task.widen {
            let mut others = Restrictions::default();
            others.except = task.known.iter().map(|known| known.turn).collect();
            for mv in declined_promotions(position) {
                others.except.extend([mv.into(), mv.freezing(Kind::King)]);
            }
            let lines = match position.key() == self.root.key() {
                true => self.width.max(2 * position.legal_moves().len()),
                false => self.width,
            };
            moves = self.search(position, &others, lines, depth)?;
            // A score can be backed up only if it is as deep as the one that it replaces.
            let needed = task.parent_depth.map(|depth| depth.saturating_sub(1));
            let reached = depth_of(&moves).unwrap_or(u32::MAX);
            if needed.is_some_and(|it| it > reached && it - reached <= SHORTFALL) {
                moves = self.search(position, &others, lines, needed)?;
            }
            depth = depth.or(depth_of(&moves));
        }
        let played = self.played.moves(position);
        let is_new = |turn: &Turn| task.known.iter().chain(&moves).all(|it| it.turn != *turn);
        let mut theirs = Restrictions::default();
        theirs.only = played.iter().map(|it| it.turn).filter(is_new).collect();
        if !theirs.only.is_empty() {
            moves.extend(self.search(position, &theirs, theirs.only.len(), depth)?);
        }
        for known in &mut moves {
            let games = played.iter().find(|it| it.turn == known.turn);
            known.count = Some(games.map_or(1, |it| it.games));
        }
        moves.sort_by_key(BookMove::rank);
        Ok(moves)
    }

    /// The best `lines` moves: to `depth` if that is within reach, or else for the usual nodes.
    fn search(
        &self,
        position: &Position,
        restrictions: &Restrictions,
        lines: usize,
        depth: Option<u32>,
    ) -> Result<Vec<BookMove>, Error> {
        let depth = depth.filter(|&depth| depth > 0 && depth <= self.reach());
        let shares = (lines / self.width).max(1) as u64 * depth.map_or(1, |_| OVERTIME);
        let mut limits = Limits::nodes(self.nodes.saturating_mul(shares)).with_multipv(lines);
        limits.depth = depth.map(|depth| depth as Depth);
        let hash_mb =
            (self.nodes.saturating_mul(HASH_BYTES_PER_NODE) >> 20).clamp(1, LARGEST_HASH_MB);
        let game = Game::new(position.clone());
        let report = super::search(&game, restrictions, &limits, hash_mb as usize, &self.stop)?;
        let moves = report.lines.into_iter().map(|line| {
            let mut known = BookMove::new(line.moves[0]);
            (known.reply, known.score) = (line.moves.get(1).copied(), Some(line.score));
            known.depth = Some(line.depth.unsigned_abs().max(1));
            known
        });
        Ok(moves.collect())
    }
}

/// A book's file, held against other runs and watched for a person's edits.
struct BookFile<'a> {
    path: &'a Path,
    original: Vec<u8>,
    saved: Option<Fingerprint>,
    _lock: Lock,
}

impl<'a> BookFile<'a> {
    fn open(path: &'a Path) -> Result<Self, Error> {
        let _lock = Lock::file(path)?;
        let read = || tsurara_files::read(path, book::MAX_BYTES);
        let original = path.exists().then(read).transpose()?;
        Ok(Self {
            path,
            saved: original.as_ref().map(Fingerprint::of),
            original: original.unwrap_or_default(),
            _lock,
        })
    }

    fn draft(&self) -> Result<Draft, Error> {
        let book = Book::from_text(decode(&self.original).text.into_owned());
        let book = book.map_err(|error| Error::NoBook(self.path.into(), error))?;
        Ok(Draft::read(book.text()))
    }

    fn save(&mut self, draft: &Draft) -> Result<(), Error> {
        let found = self.path.exists().then(|| Fingerprint::of_file(self.path));
        let found = found.transpose()?;
        if found.is_some() && found != self.saved {
            return Err(Error::Edited(self.path.into()));
        }
        let bytes = encode_like(&draft.to_text(), &self.original);
        self.saved = Some(Fingerprint::of(&bytes));
        if found != self.saved {
            write_whole(self.path, &bytes, Durability::Synced)?;
        }
        Ok(())
    }
}

/// Creates or extends the book at `path`, reporting its size as it goes, and returns that size.
/// It ends early if no line is left to follow.
pub fn grow(path: &Path, growth: &Growth, mut report: impl FnMut(usize)) -> Result<usize, Error> {
    if growth.width == 0 || growth.nodes == 0 {
        return Err(Error::Invalid("a search needs a width and some nodes"));
    } else if !growth.root.has_legal_turn() {
        return Err(Error::Invalid("the position has no legal move"));
    }
    let mut file = BookFile::open(path)?;
    let mut draft = file.draft()?;
    let (pool, mut saved) = (thread_pool(growth.threads)?, Instant::now());
    loop {
        let size = draft.nodes.len();
        report(size);
        let round = SMALLEST_ROUND.max(size / ROUND_DIVISOR);
        let tasks = frontier::select(
            &draft,
            growth,
            round.min(growth.positions.saturating_sub(size)),
        );
        if tasks.is_empty() {
            return file.save(&draft).map(|()| size);
        } else if saved.elapsed() > SAVE_INTERVAL {
            file.save(&draft)?;
            saved = Instant::now();
        }
        let searches = tasks.par_iter().map(|task| growth.complete(task));
        let found: Vec<_> = pool.install(|| searches.collect::<Result<_, _>>())?;
        if growth.stop.is_stopped() {
            file.save(&draft)?;
            return Err(Error::Interrupted);
        } else if found.iter().all(Vec::is_empty) {
            return file.save(&draft).map(|()| size);
        }
        for (task, moves) in tasks.iter().zip(found) {
            draft.add(&task.position, moves);
        }
        draft.back_up(Listed::BestMoves);
    }
}
