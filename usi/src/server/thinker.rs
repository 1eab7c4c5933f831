//! The thread that owns the engine.

use std::sync::{Arc, mpsc};

use tsurara_engine::book::Book;
use tsurara_engine::search::{Limits, Report};
use tsurara_engine::{Engine, Kind, Outcome, Turn};

use super::aloud::Memory;
use super::go::Go;
use super::options::Options;
use super::output::Output;
use super::rules::Situation;
use super::ticket::Ticket;
use super::{book, info, mate};

/// The table that the engine holds before it is configured, and while the mate solver runs.
const SMALLEST_HASH_MB: usize = 1;

pub(super) enum Job {
    GetReady(Options),
    NewGame,
    GameOver,
    Search(Box<Search>),
}

pub(super) struct Search {
    pub(super) go: Go,
    /// None after a refused `position`.
    pub(super) situation: Option<Situation>,
    pub(super) options: Options,
    pub(super) ticket: Arc<Ticket>,
}

pub(super) struct Thinker<'a, 'w> {
    output: &'a Output<'w>,
    memory: &'a Memory,
    engine: Engine,
    /// The size last asked for, whether or not it could be had.
    hash_mb: usize,
    /// Whether the engine has searched since it was cleared.
    used: bool,
}

impl<'a, 'w> Thinker<'a, 'w> {
    pub(super) fn new(output: &'a Output<'w>, memory: &'a Memory) -> std::io::Result<Self> {
        let engine = Engine::new(SMALLEST_HASH_MB).map_err(std::io::Error::other)?;
        Ok(Self {
            output,
            memory,
            engine,
            hash_mb: SMALLEST_HASH_MB,
            used: false,
        })
    }

    pub(super) fn run(mut self, jobs: mpsc::Receiver<Job>) {
        for job in jobs {
            match job {
                Job::GetReady(options) => {
                    self.configure(&options);
                    // Its first use indexes it, which is best done while no clock runs.
                    if options.own_book && options.book.is_none() {
                        Book::built_in();
                    }
                    self.output.line("readyok");
                }
                // Clearing a large table takes time, so it is best done while no clock runs.
                Job::NewGame | Job::GameOver => {
                    if std::mem::take(&mut self.used) {
                        self.engine.clear();
                    }
                    if matches!(job, Job::NewGame) {
                        self.memory.clear();
                    }
                }
                Job::Search(search) => self.answer(*search),
            }
        }
    }

    fn configure(&mut self, options: &Options) {
        self.resize_hash(options.hash_mb);
        self.engine.set_evaluation(&options.evaluation);
        self.engine.set_threads(options.threads);
        self.engine.set_skill(options.skill);
    }

    fn resize_hash(&mut self, hash_mb: usize) {
        if std::mem::replace(&mut self.hash_mb, hash_mb) != hash_mb
            && let Err(error) = self.engine.set_hash(hash_mb)
        {
            self.output
                .note(format_args!("{error}; using {SMALLEST_HASH_MB} MB"));
        }
    }

    fn answer(&mut self, search: Search) {
        let Search {
            go,
            situation,
            options,
            ticket,
        } = search;
        let answer = match situation {
            None if go.mate => "checkmate timeout".into(),
            Some(situation) if go.mate => {
                self.resize_hash(SMALLEST_HASH_MB);
                mate::answer(
                    &situation,
                    go.movetime,
                    &options,
                    &ticket.control,
                    self.output,
                )
            }
            situation => {
                let answer =
                    situation.map(|situation| self.choose(situation, &go, &options, &ticket));
                ticket.await_release();
                format!("bestmove {}", answer.as_deref().unwrap_or("resign"))
            }
        };
        // Marked first: the client may send its next `go` the moment that it reads the answer.
        ticket.mark_answered();
        self.output.line(answer);
    }

    /// Returns what follows `bestmove`.
    fn choose(
        &mut self,
        mut situation: Situation,
        go: &Go,
        options: &Options,
        ticket: &Ticket,
    ) -> String {
        situation.restrictions.only = self.root_turns(&situation, go);
        if situation.restrictions.only.is_empty() && situation.game.position().can_declare_win() {
            return "win".into();
        }
        let line = match book::consult(&situation, go, options) {
            Some(known) => {
                let line: Vec<_> = [known.turn].into_iter().chain(known.reply).collect();
                self.output
                    .line(info::book_lines(&known, &line, &situation));
                ticket.await_release();
                line
            }
            None => self.think(&situation, go, options, ticket),
        };
        match line[..] {
            [] => "resign".into(),
            // A pondered move could be played with a freeze that the search had not heard of.
            [best, ..] if situation.aloud => {
                if ticket.is_under_clock() {
                    self.memory.record(&situation.game, best);
                }
                self.call_aloud(situation, best);
                best.mv.to_string()
            }
            [best, reply, ..] => format!("{best} ponder {reply}"),
            [best] => best.to_string(),
        }
    }

    /// Searches, and returns the best line; it is empty if there is no move.
    fn think(
        &mut self,
        situation: &Situation,
        go: &Go,
        options: &Options,
        ticket: &Ticket,
    ) -> Vec<Turn> {
        self.configure(options);
        self.used = true;
        ticket.start_clock(options.move_overhead);
        let mut limits = Limits::default().with_multipv(options.multipv);
        (limits.depth, limits.nodes) = (go.depth, go.nodes);

        let output = self.output;
        let report = self.engine.search_restricted(
            &situation.game,
            &situation.restrictions,
            &limits,
            &ticket.control,
            |report| {
                show(output, report, situation);
                if output.has_failed() {
                    ticket.stop();
                }
            },
        );
        ticket.await_release();
        show(output, &report, situation);
        // Some clients take the score from the last line that they saw.
        if report.lines.len() > 1 {
            output.line(info::line(&report, 0, situation));
        }
        let best = report.lines.into_iter().next();
        best.map(|line| line.moves).unwrap_or_default()
    }

    /// The legal turns of `searchmoves`; empty for no restriction.
    fn root_turns(&self, situation: &Situation, go: &Go) -> Vec<Turn> {
        let position = situation.game.position();
        let position = position
            .clone()
            .with_freezes(situation.restrictions.freezes.unwrap_or(position.freezes()));
        let (mut turns, mut fault) = (Vec::new(), None);
        for text in &go.only {
            match text.check(&position) {
                Ok(turn) => turns.push(turn),
                Err(cause) => fault = fault.or(Some((text.turn, cause))),
            }
        }
        if let Some((turn, cause)) = fault {
            self.output
                .note(format_args!("searchmoves: {turn} is illegal: {cause}"));
        }
        // A client that cannot write a freeze means the move with or without one.
        if situation.aloud && position.can_freeze() {
            turns = turns
                .iter()
                .flat_map(|&turn| {
                    Kind::ALL
                        .map(|kind| turn.mv.freezing(kind))
                        .into_iter()
                        .chain([turn])
                })
                .collect();
        }
        turns
    }

    fn call_aloud(&self, situation: Situation, turn: Turn) {
        let mut game = situation.game;
        let us = game.position().side_to_move();
        let (Some(kind), Ok(())) = (turn.freeze, game.try_play(turn)) else {
            return;
        };
        let left = game.position().freezes()[us];
        self.output.note(format_args!(
            "freeze {} ({kind}) with move {}: {turn}, {left} left",
            kind.usi(),
            game.turns().len()
        ));
        if matches!(
            game.outcome(),
            Some(Outcome::Checkmate { .. } | Outcome::NoMove { .. })
        ) {
            self.output.note(format_args!(
                "freeze mate: with the {kind} frozen, {} has no legal move",
                !us
            ));
        }
    }
}

fn show(output: &Output<'_>, report: &Report<Turn>, situation: &Situation) {
    for (index, line) in report.lines.iter().enumerate() {
        output.line(info::line(report, index, situation));
        if situation.aloud && line.moves.iter().any(|turn| turn.freeze.is_some()) {
            output.note(format_args!(
                "line {}: {}",
                index + 1,
                info::spelled(line.moves.iter().copied())
            ));
        }
    }
}
