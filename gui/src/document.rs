//! One game as the board keeps it, and the changes that may be made to it.

use std::collections::HashMap;
use std::iter::successors;
use std::time::Duration;

use tsurara_engine::{Color, Game, Turn};
use tsurara_kifu::{Action, Ending, NodeId, Record};

use crate::contest::{Contest, Settings, State};
use crate::problem::{Code, Result};
use crate::protocol::{Both, Edit};
use crate::review::Note;
use crate::text;

const MAX_GAMES_IN_FILE: usize = 500;
/// The most moves in a game, variations included.
const MAX_NODES: usize = 20_000;
/// A game played here is drawn at this length, or two weak engines might never finish.
const MAX_PLIES_IN_PLAY: usize = 1_000;

#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub(crate) record: Record,
    pub(crate) contest: Option<Contest>,
    pub(crate) notes: HashMap<NodeId, Note>,
    /// From 0 to 100, once the game has been reviewed.
    pub(crate) accuracy: Option<Both<Option<f64>>>,
}

/// The games in a file of any format, and what the reader remarked on.
pub(crate) fn read_all(bytes: &[u8]) -> Result<(Vec<Document>, Vec<String>)> {
    let file = tsurara_kifu::read(bytes).map_err(|error| Code::Unreadable.because(error))?;
    let too_long = |record: &Record| record.nodes().count() > MAX_NODES;
    if file.records.len() > MAX_GAMES_IN_FILE || file.records.iter().any(too_long) {
        return Err(Code::TooLarge.into());
    }
    let warnings = file.warnings.iter().map(ToString::to_string).collect();
    Ok((
        file.records.into_iter().map(Document::new).collect(),
        warnings,
    ))
}

impl Document {
    pub(crate) fn new(record: Record) -> Self {
        Self {
            record,
            contest: None,
            notes: HashMap::new(),
            accuracy: None,
        }
    }

    pub(crate) fn begin(settings: Settings, date: &str) -> Result<Self> {
        let mut document = Self::new(settings.record(date)?);
        document.contest = Some(Contest::new(settings));
        document.referee();
        Ok(document)
    }

    /// The nodes that the page shows: it has an ending as a remark on the move before.
    pub(crate) fn positions(&self) -> impl Iterator<Item = NodeId> {
        self.record.nodes().filter(|&id| !self.is_ending(id))
    }

    pub(crate) fn is_ending(&self, id: NodeId) -> bool {
        matches!(self.record[id].action(), Action::End(_))
    }

    pub(crate) fn node(&self, index: usize) -> Result<NodeId> {
        self.positions()
            .find(|id| id.index() == index)
            .ok_or(Code::Stale.into())
    }

    /// The last position of the main line.
    pub(crate) fn tip(&self) -> NodeId {
        let positions = self.record.main_line().filter(|&id| !self.is_ending(id));
        positions.last().unwrap_or(NodeId::ROOT)
    }

    /// Who is to move at the tip.
    pub(crate) fn side(&self) -> Color {
        match self.tip() {
            NodeId::ROOT => self.record.start().side_to_move(),
            tip => !self.record.mover(tip),
        }
    }

    /// `id` and the nodes that lead to it, backwards.
    fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(id), |&step| self.record[step].parent())
    }

    /// `id`, or if that has been cut out of the tree, the node from which it was cut.
    pub(crate) fn surviving(&self, id: NodeId) -> NodeId {
        let cut_from = |step: NodeId| {
            let parent = self.record[step].parent()?;
            self.record
                .children(parent)
                .all(|child| child != step)
                .then_some(parent)
        };
        self.ancestry(id).filter_map(cut_from).last().unwrap_or(id)
    }

    /// The node that these USI turns lead to, as far as the record has them.
    pub(crate) fn follow(&self, turns: &[String]) -> NodeId {
        let mut node = NodeId::ROOT;
        for text in turns {
            let is_it = |turn: Turn| turn.to_string() == *text;
            match self
                .record
                .children(node)
                .find(|&id| self.record[id].action().played().is_some_and(is_it))
            {
                Some(child) => node = child,
                None => break,
            }
        }
        node
    }

    /// The contest, while it is unfinished.
    pub(crate) fn in_play(&self) -> Option<&Contest> {
        self.contest.as_ref().filter(|contest| contest.is_in_play())
    }

    /// How many sides the engine plays.
    pub(crate) fn engines(&self) -> usize {
        let skill = |&color: &Color| self.contest.as_ref()?.skill(color);
        Color::ALL.iter().filter_map(skill).count()
    }

    pub(crate) fn until_flag(&self) -> Option<Duration> {
        self.in_play()?.until_flag(self.side())
    }

    /// Makes a change that a person asks for at `node`, and returns the node to show them.
    pub(crate) fn edit(&mut self, node: NodeId, edit: &Edit) -> Result<NodeId> {
        match (edit, self.in_play()) {
            (Edit::TakeBack, _) => self.take_back()?,
            (_, None) => return self.study(node, edit),
            (Edit::Play { turns }, Some(_)) => {
                let mut game = self.persons_turn(node)?;
                match text::play(&mut game, turns)?[..] {
                    [turn] => self.advance(turn)?,
                    _ => return Err(Code::InPlay.into()),
                }
            }
            (Edit::Declare, Some(_)) if self.persons_turn(node)?.position().can_declare_win() => {
                self.finish(Ending::Declaration);
            }
            (Edit::Resign, Some(contest)) => match contest.skill(self.side()) {
                None => self.finish(Ending::Resignation),
                Some(_) if contest.skill(!self.side()).is_none() => self.finish(Ending::OtherWin),
                Some(_) => return Err(Code::NotYourTurn.into()),
            },
            (Edit::Abandon, Some(_)) => self.finish(Ending::Interrupted),
            _ => return Err(Code::InPlay.into()),
        }
        Ok(self.tip())
    }

    /// The game so far, if a person may move at `node` now.
    fn persons_turn(&self, node: NodeId) -> Result<Game> {
        match self.in_play() {
            None => Err(Code::Over.into()),
            Some(_) if node != self.tip() => Err(Code::NotLatest.into()),
            Some(contest) if contest.state == State::Paused => Err(Code::Paused.into()),
            Some(contest) if contest.skill(self.side()).is_some() => Err(Code::NotYourTurn.into()),
            Some(_) => Ok(self.record.game()),
        }
    }

    /// Plays the next turn of the contest.
    pub(crate) fn advance(&mut self, turn: Turn) -> Result<()> {
        let node = self.record.add_turn(self.tip(), turn)?;
        let spent = self.contest.as_mut().map(Contest::end_turn);
        // Records hold whole seconds.
        self.record[node].elapsed = spent.map(|spent| Duration::from_secs(spent.as_secs()));
        self.referee();
        Ok(())
    }

    fn referee(&mut self) {
        let game = self.record.game();
        let too_long = (game.turns().len() >= MAX_PLIES_IN_PLAY).then_some(Ending::MaxMoves);
        if let Some(ending) = Ending::of(&game).or(too_long) {
            self.finish(ending);
        }
    }

    pub(crate) fn finish(&mut self, ending: Ending) {
        self.record.add_ending(self.tip(), ending);
        if let Some(contest) = &mut self.contest {
            contest.watch.stop();
            contest.state = State::Over;
        }
    }

    /// The last move that a person made, if it may be taken back.
    pub(crate) fn retractable(&self) -> Option<NodeId> {
        let contest = self
            .contest
            .as_ref()
            .filter(|contest| contest.state != State::Studied)?;
        let by_person =
            |&id: &NodeId| id != NodeId::ROOT && contest.skill(self.record.mover(id)).is_none();
        self.ancestry(self.tip()).find(by_person)
    }

    fn take_back(&mut self) -> Result<()> {
        let node = self.retractable().ok_or(Code::Over)?;
        self.record.remove(node);
        if let Some(contest) = &mut self.contest {
            contest.rewind(self.record[node].ply() - 1);
        }
        Ok(())
    }

    fn study(&mut self, mut node: NodeId, edit: &Edit) -> Result<NodeId> {
        match edit {
            Edit::Play { turns } => {
                let size = self.record.nodes().count();
                if size + turns.len() > MAX_NODES {
                    return Err(Code::TooLarge.into());
                }
                let turns = text::play(&mut self.record.game_at(node), turns)?;
                node = self.record.add_line(node, &turns)?;
            }
            Edit::Comment { text } => self.set_comment(node, text),
            Edit::Promote => {
                for step in self.ancestry(node).collect::<Vec<_>>() {
                    self.record.promote(step);
                }
            }
            Edit::Remove => self.record.remove(node),
            _ => return Err(Code::Over.into()),
        }
        if let Some(contest) = &mut self.contest {
            contest.state = State::Studied;
        }
        Ok(self.surviving(node))
    }
}
