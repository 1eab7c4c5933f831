//! Games that some tab has open: their changes, their clocks and the engine's moves in them.

use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use tsurara_engine::book::Book;
use tsurara_engine::{Skill, Turn};
use tsurara_kifu::{Ending, NodeId};

use super::{Hub, TabId};
use crate::contest::State;
use crate::document::Document;
use crate::jobs::{Job, Seat};
use crate::library;
use crate::outline::Outline;
use crate::problem::{Code, Result};
use crate::protocol::{Both, Edit, GameId, Push};
use crate::review::Note;
use crate::view::{Score, View};

pub(super) struct Table {
    pub(super) document: Document,
    revision: u64,
    first_revision: u64,
    /// The tip when the tabs were last told. Those that were there follow a contest along.
    tip: NodeId,
    /// Whether the file is behind.
    unsaved: bool,
    seats: Both<Seat>,
    thinking: Option<Job>,
    pub(super) review: Option<Job>,
}

impl Table {
    fn new(document: Document) -> Self {
        // Nodes are numbered afresh on loading, so no earlier revision may recur.
        let revision = library::now();
        Self {
            revision,
            first_revision: revision,
            tip: document.tip(),
            document,
            unsaved: false,
            seats: Both::default(),
            thinking: None,
            review: None,
        }
    }
}

impl Hub {
    /// The game and the node that `tab` shows.
    pub(super) fn viewed(&mut self, tab: TabId) -> Result<(GameId, NodeId, &mut Table)> {
        let (game, node) = self.tab(tab).viewing.ok_or(Code::NoGame)?;
        Ok((game, node, self.tables.get_mut(&game).ok_or(Code::NoGame)?))
    }

    fn watchers(&self, game: GameId) -> Vec<TabId> {
        let watching = self
            .tabs
            .iter()
            .filter(|(_, tab)| tab.viewing.is_some_and(|(id, _)| id == game));
        watching.map(|(&id, _)| id).collect()
    }

    pub(super) fn tell_watchers(&mut self, game: GameId, push: &Push) {
        for tab in self.watchers(game) {
            self.tab(tab).send(push);
        }
    }

    pub(super) fn complain(&mut self, game: GameId, outcome: Result<()>) {
        if let Err(problem) = outcome {
            log::warn!("game {game}: {}", problem.detail);
            self.tell_watchers(game, &Push::Problem { problem });
        }
    }

    pub(super) fn open(&mut self, tab: TabId, game: GameId, turns: &[String]) -> Result<()> {
        self.close(tab);
        let document = match self.tables.entry(game) {
            Entry::Occupied(entry) => &entry.into_mut().document,
            Entry::Vacant(entry) => &entry.insert(Table::new(self.library.load(game)?)).document,
        };
        let node = match document.in_play() {
            Some(_) => document.tip(),
            None => document.follow(turns),
        };
        self.tab(tab).viewing = Some((game, node));
        self.publish(game);
        Ok(())
    }

    /// When its last tab leaves, a game's clock and searches stop.
    pub(super) fn close(&mut self, tab: TabId) {
        let tab = self.tab(tab);
        tab.interrupt();
        (tab.lines, tab.seat) = (0, Seat::default());
        let Some((game, _)) = tab.viewing.take() else {
            return;
        };
        if !self.watchers(game).is_empty() {
            return;
        }
        let Some(mut table) = self.tables.remove(&game) else {
            return;
        };
        (table.thinking, table.review) = (None, None);
        if let Some(contest) = &mut table.document.contest {
            table.unsaved |= contest.watch.is_running();
            contest.watch.stop();
        }
        if table.unsaved && self.library.save(game, &table.document).is_err() {
            // The disk lacks it, so memory keeps it.
            self.tables.insert(game, table);
        }
    }

    pub(super) fn delete(&mut self, game: GameId) -> Result<()> {
        self.library.delete(game)?;
        self.tables.remove(&game);
        self.tell_watchers(game, &Push::Deleted);
        for tab in self.watchers(game) {
            self.close(tab);
        }
        Ok(())
    }

    pub(super) fn goto(&mut self, tab: TabId, index: usize) -> Result<()> {
        let (game, _, table) = self.viewed(tab)?;
        let node = table.document.node(index)?;
        let view = View::after(&table.document.record.game_at(node));
        self.move_tab(tab, game, node);
        self.tab(tab).send(&Push::Position {
            game: None,
            node: index,
            view,
        });
        self.analyse(tab)
    }

    fn move_tab(&mut self, tab: TabId, game: GameId, node: NodeId) {
        let tab = self.tab(tab);
        if tab.viewing.replace((game, node)) != Some((game, node)) {
            tab.interrupt();
        }
    }

    pub(super) fn edit(
        &mut self,
        tab: TabId,
        revision: u64,
        index: usize,
        edit: &Edit,
    ) -> Result<()> {
        let (game, _, table) = self.viewed(tab)?;
        // These mean the same whatever has happened since, and nodes keep their numbers.
        let timeless = matches!(edit, Edit::Abandon | Edit::Comment { .. })
            || matches!(edit, Edit::Resign) && table.document.engines() > 0;
        if !(revision == table.revision || timeless && revision >= table.first_revision) {
            return Err(Code::Stale.into());
        }
        let node = table
            .document
            .node(index)
            .and_then(|node| table.document.edit(node, edit))?;
        if matches!(edit, Edit::Comment { .. }) {
            self.keep(game);
            return Ok(());
        }
        if table.document.in_play().is_some() && table.review.take().is_some() {
            self.tell_watchers(game, &Push::ReviewEnded);
        }
        self.move_tab(tab, game, node);
        self.changed(game);
        Ok(())
    }

    pub(super) fn set_state(&mut self, tab: TabId, state: State) -> Result<()> {
        let (game, _, table) = self.viewed(tab)?;
        let contest = table
            .document
            .contest
            .as_mut()
            .filter(|contest| contest.is_in_play());
        let contest = contest.ok_or(Code::Over)?;
        contest.watch.stop();
        contest.state = state;
        self.changed(game);
        Ok(())
    }

    pub(super) fn call_flags(&mut self) {
        let fallen = |table: &Table| table.document.until_flag() == Some(Duration::ZERO);
        while let Some((&game, table)) = self.tables.iter_mut().find(|(_, table)| fallen(table)) {
            table.document.finish(Ending::TimeUp);
            self.changed(game);
        }
    }

    /// Follows a change to the moves or to the state of play.
    pub(super) fn changed(&mut self, game: GameId) {
        if let Some(table) = self.tables.get_mut(&game) {
            table.revision += 1;
            table.thinking = None;
        }
        self.keep(game);
    }

    /// Saves a game, and only then shows it.
    fn keep(&mut self, game: GameId) {
        let Some(table) = self.tables.get_mut(&game) else {
            return;
        };
        let saved = self.library.save(game, &table.document);
        table.unsaved = saved.is_err();
        self.complain(game, saved);
        self.publish(game);
    }

    /// Sets play going, and sends the game to every tab that has it open.
    fn publish(&mut self, game: GameId) {
        let started = self.start_turn(game);
        self.complain(game, started);
        let Some(mut table) = self.tables.remove(&game) else {
            return;
        };
        let document = &table.document;
        let old_tip = std::mem::replace(&mut table.tip, document.tip());
        let played_on = document
            .contest
            .as_ref()
            .is_some_and(|contest| contest.state != State::Studied);
        let outline = Outline::of(game, table.revision, document);
        for tab in self.watchers(game) {
            let node = match self.tab(tab).viewing {
                Some((_, node)) if !(played_on && node == old_tip) => document.surviving(node),
                _ => table.tip,
            };
            self.move_tab(tab, game, node);
            self.tab(tab).send(&Push::Position {
                game: Some(&outline),
                node: node.index(),
                view: View::after(&document.record.game_at(node)),
            });
        }
        self.tables.insert(game, table);
        for tab in self.watchers(game) {
            let started = self.analyse(tab);
            self.complain(game, started);
        }
    }

    /// Starts the clock, and the engine if the turn is its own.
    fn start_turn(&mut self, game: GameId) -> Result<()> {
        let table = self.tables.get_mut(&game).ok_or(Code::NoGame)?;
        let side = table.document.side();
        let contest = table.document.contest.as_mut();
        let Some(contest) = contest.filter(|contest| contest.state == State::Running) else {
            return Ok(());
        };
        contest.watch.start();
        let (Some(skill), None) = (contest.skill(side), &table.thinking) else {
            return Ok(());
        };
        let (limits, courtesy) = contest.plan(side);
        let (played, seat) = (table.document.record.game(), table.seats[side].clone());
        let earliest = Instant::now() + courtesy;
        table.thinking = Some(Job::spawn(
            self.handle.clone(),
            self.resources,
            move |worker| {
                let position = played.position();
                let choice = seat.with(skill, worker.resources, |engine| {
                    if position.can_declare_win() {
                        return Choice::End(Ending::Declaration);
                    }
                    if skill == Skill::MAX
                        && let Some(known) =
                            Book::built_in().choose(&played, RandomState::new().hash_one(0))
                    {
                        let score = Score::new(position, known.score.unwrap_or(0));
                        return Choice::Play(known.turn, score);
                    }
                    let report = engine.search(&played, &limits, &worker.control, |_| {});
                    report
                        .lines
                        .first()
                        .map_or(Choice::End(Ending::Resignation), |line| {
                            Choice::Play(line.moves[0], Score::new(position, line.score))
                        })
                });
                worker.wait_until(earliest);
                worker.report(move |hub| hub.engine_chose(game, choice));
            },
        )?);
        Ok(())
    }

    fn engine_chose(&mut self, game: GameId, choice: Result<Choice>) {
        let Some(Table { document, .. }) = self.tables.get_mut(&game) else {
            return;
        };
        let done = choice.and_then(|choice| choice.apply(document));
        if let (Err(_), Some(contest)) = (&done, &mut document.contest) {
            contest.watch.stop();
            contest.state = State::Paused;
        }
        self.complain(game, done);
        self.changed(game);
    }
}

enum Choice {
    Play(Turn, Score),
    End(Ending),
}

impl Choice {
    fn apply(self, document: &mut Document) -> Result<()> {
        match self {
            Self::End(ending) => document.finish(ending),
            Self::Play(turn, score) => {
                document.advance(turn)?;
                // A person in the game must not see what the engine thinks.
                if document.engines() == 2 {
                    document.notes.insert(document.tip(), Note::plain(score));
                }
            }
        }
        Ok(())
    }
}
