//! Opening traps: moves that are sound in ordinary shogi, and allow a forced mate with freezes.

use std::collections::HashSet;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};
use tsurara_arena::thread_pool;
use tsurara_engine::book::Book;
use tsurara_engine::search::{Control, Limits, Report, Score, score};
use tsurara_engine::{Freezes, Game, Restrictions, Turn};
use tsurara_puzzles::{Goal, Solver, Verdict};

use super::Error;

/// A move is natural if ordinary shogi rates it within this of the best move.
const NATURAL_MARGIN: Score = 150;
/// A position is worth a trap only if its player is no further behind than this.
const PLAYABLE: Score = -600;
/// How many of ordinary shogi's best moves are followed beside the book's.
const NATURAL_MOVES: usize = 4;
/// The nodes that find a position's natural moves, and that judge a trap.
const SCOUTING_NODES: u64 = 4000;
const JUDGING_NODES: u64 = 100_000;
/// The solver's nodes for spotting a mate, and for proving it the shortest.
const SPOTTING_NODES: u64 = 300;
const PROVING_NODES: u64 = 5_000_000;
/// No more positions than this are examined at one length.
const WIDEST_LEVEL: usize = 3000;
const LONGEST_LINE: usize = 40;
const HASH_MB: usize = 4;
const SOLVER_MB: usize = 64;

/// A natural move and its refutation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trap {
    /// The game up to and including the blunder.
    pub game: Game,
    /// The mate that follows, against the longest defence. It is proved.
    pub mate: Vec<Turn>,
    /// Whether it is also proved that no mate by checks is shorter.
    pub shortest: bool,
    /// What the search would have played in place of the blunder.
    pub better: Turn,
}

fn search(
    game: &Game,
    restrictions: &Restrictions,
    limits: &Limits,
) -> Result<Report<Turn>, Error> {
    super::search(game, restrictions, limits, HASH_MB, &Control::new())
}

fn without_freezes() -> Restrictions {
    let mut restrictions = Restrictions::default();
    restrictions.freezes = Some(Freezes::NONE);
    restrictions
}

/// The book's moves, and those that a player of ordinary shogi would choose.
fn plausible_turns(book: &Book, game: &Game) -> Result<Vec<Turn>, Error> {
    let limits = Limits::nodes(SCOUTING_NODES).with_multipv(NATURAL_MOVES);
    let report = search(game, &without_freezes(), &limits)?;
    let floor = report.score().unwrap_or(0) - NATURAL_MARGIN;
    let natural = report.lines.iter().filter(|line| line.score >= floor);
    let known = book.moves(game.position());
    let floor = known
        .first()
        .and_then(|best| best.score)
        .map(|best| best - NATURAL_MARGIN);
    let sound = known.iter().filter(|known| known.score >= floor);
    Ok((sound.map(|known| known.turn))
        .chain(natural.map(|line| line.moves[0]))
        .collect())
}

/// The most natural blunder at the end of `game`, if there is one.
fn trap_in(game: &Game, solver: &mut Solver) -> Result<Option<Trap>, Error> {
    let limits = |nodes| tsurara_puzzles::Query::default().with_nodes(nodes);
    let mut blunders = without_freezes();
    for mv in &game.position().legal_moves() {
        let spotting = limits(SPOTTING_NODES).with_goal(Goal::FirstProof);
        if game
            .after(mv.into())
            .is_ok_and(|next| matches!(solver.solve(&next, &spotting).verdict, Verdict::Mate(_)))
        {
            blunders.only.push(mv.into());
        }
    }
    if blunders.only.is_empty() {
        return Ok(None);
    }
    let judging = Limits::nodes(JUDGING_NODES);
    let blunder = search(game, &blunders, &judging)?;
    let ordinary = search(game, &without_freezes(), &judging)?.score();
    if blunder.score() < ordinary.map(|best| best - NATURAL_MARGIN) {
        return Ok(None);
    }
    // The search may miss a mate that the solver sees.
    let mut others = Restrictions::default();
    others.except = blunders.only;
    let real = search(game, &others, &judging)?;
    let playable = |value| value >= PLAYABLE && !score::is_decided(value);
    let (Some(game), Some(better)) = (
        blunder.best_move().and_then(|turn| game.after(turn).ok()),
        real.best_move()
            .filter(|_| real.score().is_some_and(playable)),
    ) else {
        return Ok(None);
    };
    Ok(match solver.solve(&game, &limits(PROVING_NODES)).verdict {
        Verdict::Mate(mate) => Some(Trap {
            game,
            mate: mate.line,
            shortest: mate.shortest,
            better,
        }),
        _ => None,
    })
}

/// Up to `count` traps after `start`, the shortest first, each with a different mate.
///
/// It follows the book's sound moves and ordinary shogi's natural ones, ply by ply, and calls
/// `report` with the plies examined and the traps found.
pub fn find(
    book: &Book,
    start: &Game,
    count: usize,
    threads: usize,
    mut report: impl FnMut(usize, usize),
) -> Result<Vec<Trap>, Error> {
    let pool = thread_pool(threads)?;
    let (mut level, mut traps) = (vec![start.clone()], Vec::new());
    let (mut positions, mut mates) = (HashSet::new(), HashSet::new());
    for plies in 0..LONGEST_LINE {
        let examine = |solver: &mut Solver, game: &Game| {
            Ok((trap_in(game, solver)?, plausible_turns(book, game)?))
        };
        let found: Vec<_> = pool.install(|| {
            let results = level
                .par_iter()
                .map_init(|| Solver::new(SOLVER_MB), examine);
            results.collect::<Result<_, Error>>()
        })?;
        let mut next = Vec::new();
        for (game, (trap, turns)) in level.iter().zip(found) {
            traps.extend(trap.filter(|trap| mates.insert(trap.mate.clone())));
            next.extend(turns.into_iter().filter_map(|turn| game.after(turn).ok()));
        }
        report(plies + 1, traps.len());
        next.retain(|game| positions.insert(game.position().key()));
        // The book's positions first, and then an even sample of the others.
        next.sort_by_cached_key(|game| {
            (
                book.moves(game.position()).is_empty(),
                game.position().key(),
            )
        });
        next.truncate(WIDEST_LEVEL);
        level = next;
        if traps.len() >= count || level.is_empty() {
            break;
        }
    }
    traps.sort_by_key(|trap| (trap.game.turns().len(), trap.mate.len()));
    traps.truncate(count);
    Ok(traps)
}
