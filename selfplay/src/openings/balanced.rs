//! Generates openings that are varied, free of blunders and level.
//!
//! Each move is drawn at random from those that a short search finds to leave the game nearly
//! level. A longer search then judges the last position, and duplicates are dropped.

use std::collections::HashSet;

use rand::seq::SliceRandom;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use tsurara_arena::{Error, thread_pool};
use tsurara_engine::search::{Control, Limits};
use tsurara_engine::{Freezes, Game};
use tsurara_usi::{Thinker, ThinkerSetup};

use super::{Dealer, Finish, Openings, Purpose, random, sorted_moves};
use crate::player::{stored_score, suitable_hash_mb};

/// The search for one move has this fraction of the last search's nodes.
const SHORT_SEARCH_DIVISOR: u64 = 20;
/// Candidates that each thread tries between two looks at the results.
const CANDIDATES_PER_THREAD: u64 = 16;
/// So many failures in a row show that the recipe has no more openings in it.
const MOST_FAILURES: u64 = 1000;

/// What openings to generate. The result depends on nothing else.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// How many openings.
    pub count: usize,
    /// Picks the moves.
    pub seed: u64,
    /// What to continue; by default, the start position.
    pub stems: Openings,
    /// How many plies to add, 12 by default. None carries a freeze.
    pub plies: u32,
    /// The counts under which positions are judged; by default a stem's own, or else three each.
    pub freezes: Option<Freezes>,
    /// The nodes of the search that judges an opening, 20,000 by default.
    pub nodes: u64,
    /// The greatest lead that either side may have, in centipawns; 100 by default.
    pub max_score: u16,
}

impl Recipe {
    /// `count` openings for Freeze Shogi.
    pub fn new(count: usize) -> Self {
        Self {
            count,
            seed: 0,
            stems: Openings {
                random_plies: 0,
                ..Openings::default()
            },
            plies: 12,
            freezes: None,
            nodes: 20_000,
            max_score: 100,
        }
    }

    fn is_level(&self, thinker: &mut Thinker, game: &Game, nodes: u64) -> bool {
        let orders = Limits::nodes(nodes.max(1)).into();
        let score = || stored_score(&thinker.decide(game, &orders, &Control::new(), |_| {}));
        let score = game.outcome().is_none().then(score).flatten();
        score.is_some_and(|score| score.unsigned_abs() <= self.max_score)
    }

    fn candidate(&self, thinker: &mut Thinker, mut game: Game, number: u64) -> Option<Game> {
        let mut generator = random(self.seed, Purpose::Balanced, number);
        for _ in 0..self.plies {
            let mut moves = sorted_moves(game.position());
            moves.shuffle(&mut generator);
            game = moves.into_iter().find_map(|mv| {
                let next = game.after(mv.into()).ok()?;
                self.is_level(thinker, &next, self.nodes / SHORT_SEARCH_DIVISOR)
                    .then_some(next)
            })?;
        }
        (!game.position().in_check() && self.is_level(thinker, &game, self.nodes)).then_some(game)
    }

    /// Generates the openings on `threads` threads, and tells `report` how many it has so far.
    pub fn generate(
        &self,
        threads: usize,
        mut report: impl FnMut(usize),
    ) -> Result<Vec<Game>, Error> {
        let mut dealer = Dealer::new(&self.stems, self.seed, &[self.freezes])?;
        // Duplicates are dropped below, so no formation needs to be spoilt by random moves.
        dealer.finish = Finish::Planned;
        let pool = thread_pool(threads.max(1))?;
        let setup = ThinkerSetup::with_hash(suitable_hash_mb(&Limits::nodes(self.nodes)));
        let try_number = |number| {
            let stem = dealer.deal(number, self.freezes)?;
            Thinker::with_fresh(&setup, |thinker| self.candidate(thinker, stem, number))
                .map_err(|error| Error::Invalid(error.to_string()))
        };
        let (mut openings, mut seen) = (Vec::new(), HashSet::new());
        let (mut tried, mut failures) = (0, 0);
        while openings.len() < self.count {
            let numbers = tried..tried + CANDIDATES_PER_THREAD * threads.max(1) as u64;
            tried = numbers.end;
            let batch = numbers.into_par_iter().map(try_number);
            for candidate in pool.install(|| batch.collect::<Result<Vec<_>, Error>>())? {
                match candidate {
                    _ if openings.len() == self.count => break,
                    Some(game) if seen.insert(game.position().key()) => {
                        openings.push(game);
                        failures = 0;
                    }
                    _ if failures == MOST_FAILURES => return Err(exhausted(openings.len(), self)),
                    _ => failures += 1,
                }
            }
            report(openings.len());
        }
        Ok(openings)
    }
}

fn exhausted(found: usize, recipe: &Recipe) -> Error {
    Error::Invalid(format!(
        "found only {found} of {} openings: allow more plies or a greater score",
        recipe.count
    ))
}
