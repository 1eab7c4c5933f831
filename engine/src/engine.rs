//! The shogi engine: the generic search with shogi on it.

use std::hash::{BuildHasher, RandomState};

use crate::prior::{Prior, Trial};
use crate::search::{Control, HashError, Limits, Report, Searcher};
use crate::shogi::{Action, Manner, ShogiSearch};
use crate::{Evaluation, Freezes, Game, Skill, Terms, Tuning, Turn};

/// What a search may not do, beyond the rules. The default restricts nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restrictions {
    /// Unless empty, the only turns to consider at the root. Illegal ones are left out.
    pub only: Vec<Turn>,
    /// Turns to leave out at the root. One that freezes stands for its move with any freeze.
    pub except: Vec<Turn>,
    /// Counts to assume in place of the position's own.
    pub freezes: Option<Freezes>,
    /// Rules out mate by a pawn drop even with a freeze, for a referee that cannot see freezes.
    pub no_pawn_drop_mate: bool,
}

/// Several times what a thread needs for its statistics, its stack and its allocator.
const THREAD_HEADROOM: usize = 128 << 20;

/// Finds the best turn in Freeze Shogi or ordinary shogi.
///
/// It does not claim a win by declaration: ask [`Position::can_declare_win`] first.
///
/// ```
/// use tsurara_engine::search::{Control, Limits, score};
/// use tsurara_engine::{Engine, Game};
///
/// // The gold is unguarded, but a frozen king cannot take it.
/// let game: Game = "4k4/9/9/9/9/9/9/9/4K4 b Gp 1 z0Z1".parse()?;
/// let report = Engine::new(16)?.search(&game, &Limits::depth(4), &Control::new(), |_| {});
/// assert_eq!(report.score(), Some(score::win_in(1)));
/// assert!(report.lines[0].moves[0].to_string().ends_with("zK"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// [`Position::can_declare_win`]: crate::Position::can_declare_win
pub struct Engine {
    searcher: Searcher<ShogiSearch>,
    threads: Vec<ShogiSearch>,
    evaluation: Evaluation,
    manner: Manner,
}

impl Engine {
    /// The most threads that an engine uses.
    pub const MAX_THREADS: usize = 256;

    /// An engine at full strength, with one thread and a table of `hash_mb` mebibytes.
    pub fn new(hash_mb: usize) -> Result<Self, HashError> {
        Ok(Self {
            searcher: Searcher::new(hash_mb)?,
            threads: vec![ShogiSearch::new(&Evaluation::BuiltIn)],
            evaluation: Evaluation::BuiltIn,
            manner: Manner {
                noise_seed: random_seed(),
                ..Manner::default()
            },
        })
    }

    /// Replaces the table. If the memory cannot be had, a table of one mebibyte remains.
    pub fn set_hash(&mut self, hash_mb: usize) -> Result<(), HashError> {
        // The old table goes first, so that the two are never held at once.
        self.searcher = Searcher::new(1)?;
        self.searcher = Searcher::new(hash_mb)?;
        Ok(())
    }

    /// Sets the number of threads, kept within 1 and [`Engine::MAX_THREADS`] and to what the
    /// memory allows. [`Engine::threads`] tells the result.
    pub fn set_threads(&mut self, count: usize) {
        let count = count.clamp(1, Self::MAX_THREADS);
        self.threads.truncate(count);
        // A failed allocation aborts the process, so ask first, and hold what the threads will
        // need once they run.
        let mut promised = Vec::new();
        while self.threads.len() < count {
            let mut headroom = Vec::<u8>::new();
            if headroom.try_reserve_exact(THREAD_HEADROOM).is_err() {
                break;
            }
            headroom.shrink_to(THREAD_HEADROOM / 2);
            promised.push(std::hint::black_box(headroom));
            self.threads.push(ShogiSearch::new(&self.evaluation));
        }
    }

    /// The number of threads.
    pub fn threads(&self) -> usize {
        self.threads.len()
    }

    /// Sets the evaluation. A change forgets all earlier searches.
    pub fn set_evaluation(&mut self, evaluation: &Evaluation) {
        if self.evaluation != *evaluation {
            self.evaluation = evaluation.clone();
            self.threads.fill_with(|| ShogiSearch::new(evaluation));
            self.searcher.clear();
        }
    }

    /// Sets the playing level. Below full strength, play varies from game to game.
    pub fn set_skill(&mut self, skill: Skill) {
        if std::mem::replace(&mut self.manner.skill, skill) != skill {
            self.clear();
        }
    }

    /// Sets the terms of the game. A change forgets all earlier searches.
    pub fn set_terms(&mut self, terms: Terms) {
        if std::mem::replace(&mut self.manner.terms, terms) != terms {
            self.clear();
        }
    }

    /// Replaces constants of the search, for a tuner.
    pub fn set_tuning(&mut self, tuning: &Tuning) {
        self.manner.tuning.clone_from(tuning);
    }

    /// Forgets all earlier searches, as for a new game.
    pub fn clear(&mut self) {
        self.searcher.clear();
        self.threads.iter_mut().for_each(ShogiSearch::clear);
        self.manner.noise_seed = random_seed();
    }

    /// Searches the current position of `game`, calling `on_progress` after each iteration.
    ///
    /// With one thread, full strength and no time limit, the result depends only on the searches
    /// made since [`Engine::clear`].
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_progress: impl FnMut(&Report<Turn>),
    ) -> Report<Turn> {
        self.search_restricted(game, &Restrictions::default(), limits, control, on_progress)
    }

    /// As [`Engine::search`], within `restrictions`.
    pub fn search_restricted(
        &mut self,
        game: &Game,
        restrictions: &Restrictions,
        limits: &Limits,
        control: &Control,
        mut on_progress: impl FnMut(&Report<Turn>),
    ) -> Report<Turn> {
        self.run(game, restrictions, limits, control, &mut on_progress)
    }

    /// Searches with `prior` in place of the built-in one, and returns how its moves fared.
    #[doc(hidden)]
    pub fn try_prior(&mut self, game: &Game, limits: &Limits, prior: &Prior) -> Vec<Trial> {
        (self.threads.iter_mut()).for_each(|thread| thread.begin_trials(prior));
        self.search(game, limits, &Control::new(), |_| {});
        (self.threads.iter_mut().flat_map(ShogiSearch::end_trials)).collect()
    }

    // Not generic, so that the search is compiled once, in this crate and with its settings.
    fn run(
        &mut self,
        game: &Game,
        restrictions: &Restrictions,
        limits: &Limits,
        control: &Control,
        on_progress: &mut dyn FnMut(&Report<Turn>),
    ) -> Report<Turn> {
        for thread in &mut self.threads {
            thread.start(game, restrictions, &self.manner);
        }
        let limits = self.manner.skill.weaken(limits);
        self.searcher
            .search(&mut self.threads, &limits, control, |report| {
                on_progress(&report.map(Action::turn))
            })
            .map(Action::turn)
    }
}

fn random_seed() -> u64 {
    RandomState::new().hash_one(0)
}
