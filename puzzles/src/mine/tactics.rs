//! Puzzles that are not mates: one turn that is far better than any other, because of a freeze.

use tsurara_engine::{Freezes, Kind, Position, Restrictions, Turn};

use crate::examiner::Opinion;
use crate::puzzle::Tactic;
use crate::threat::after_pass;
use crate::{Examiner, Goal, Puzzle, Task, Theme, Verdict};

/// Chances are in percent. A winning freeze reaches the first, and any answer the second.
const WINNING: i32 = 80;
const PLAYABLE: i32 = 35;
/// What is left without a saving freeze.
const LOST: i32 = 25;
/// Without the freeze, or without the guard, the chances are at least this much worse.
const GAP: i32 = 30;
/// Another freeze that is less than this much worse is an answer too.
const CLEAR: i32 = 15;
/// A turn that is at most this much worse is as good.
const TOLERANCE: i32 = 8;
/// More right freezes than this make no puzzle.
const MAX_ANSWERS: usize = 3;
/// The most nodes for a line that only explains, and for making sure that there is no mate.
const SIDE_NODES: u64 = 20_000;
/// Each look at a candidate has this many times the nodes of the last.
const DEEPER: u64 = 10;
/// The least difficulty of grades 2 to 5, and what a feature that people overlook adds to it.
const GRADE_STEPS: [u32; 4] = [2, 4, 6, 8];
const OVERLOOKED: u32 = 2;

/// How far short of the answer's chances a try at `task` may fall.
pub(crate) fn tolerance(task: Task) -> i32 {
    match task {
        Task::Guard => CLEAR,
        _ => TOLERANCE,
    }
}

type Look = fn(&mut Examiner, &Position, u64) -> Option<Puzzle>;

fn except(turns: impl IntoIterator<Item = Turn>) -> Restrictions {
    let mut restrictions = Restrictions::default();
    restrictions.except.extend(turns);
    restrictions
}

fn with_counts(position: &Position, own: u8, theirs: u8) -> Position {
    let (mut freezes, mover) = (Freezes::NONE, position.side_to_move());
    (freezes[mover], freezes[!mover]) = (own, theirs);
    position.clone().with_freezes(freezes)
}

impl Examiner {
    /// The tactic of `position`, if searches of `nodes`, ten and a hundred times as many agree.
    pub(super) fn tactic(&mut self, position: &Position, nodes: u64) -> Option<Puzzle> {
        // A freeze of one's own would put off any threat, so a guard is posed without one.
        let armed = position.freezes()[!position.side_to_move()] > 0;
        self.confirmed(Self::freeze, position, nodes).or_else(|| {
            let unarmed = armed.then(|| with_counts(position, 0, 1))?;
            self.confirmed(Self::guard, &unarmed, nodes)
        })
    }

    fn confirmed(&mut self, look: Look, position: &Position, nodes: u64) -> Option<Puzzle> {
        look(self, position, nodes)?;
        let query = self.query(SIDE_NODES).with_goal(Goal::FirstProof);
        let game = tsurara_engine::Game::new(position.clone());
        if let Verdict::Mate(_) = self.solver.solve(&game, &query).verdict {
            return None;
        }
        self.engine.clear();
        let puzzle = look(self, position, nodes.saturating_mul(DEEPER))?;
        self.search_again(&puzzle, nodes.saturating_mul(DEEPER * DEEPER))
    }

    /// A puzzle that is not a mate, as a fresh search of `nodes` sees it. None if its answer
    /// changes, or no longer stands out.
    pub fn search_again(&mut self, puzzle: &Puzzle, nodes: u64) -> Option<Puzzle> {
        self.engine.clear();
        if puzzle.task == Task::Guard {
            return self.guard_again(puzzle, nodes);
        }
        let again = self.freeze(&puzzle.position, nodes)?;
        let same = |one: &Puzzle, other: &Puzzle| {
            one.tactic.answers.iter().all(|&turn| other.accepts(turn))
        };
        (same(puzzle, &again) && same(&again, puzzle)).then_some(again)
    }

    /// A winning or a saving freeze.
    pub(super) fn freeze(&mut self, position: &Position, nodes: u64) -> Option<Puzzle> {
        position.can_freeze().then_some(())?;
        let best = self.opinion(position, &Restrictions::default(), nodes)?;
        let answer = best.line[0];
        let kind = answer.freeze.filter(|_| best.chance >= PLAYABLE)?;
        let mut bare = Restrictions::default();
        bare.only
            .extend(position.legal_moves().iter().map(|&mv| Turn::from(mv)));
        let rest = self.opinion(position, &bare, nodes)?;
        (best.chance - rest.chance >= GAP).then_some(())?;
        let mut answers = vec![answer];
        loop {
            let next = self.opinion(position, &except(answers.clone()), nodes)?;
            if best.chance - next.chance >= CLEAR {
                break;
            } else if next.line[0].freeze.is_none() || answers.len() == MAX_ANSWERS {
                return None;
            }
            answers.push(next.line[0]);
        }

        // With a kind that bans nothing, the opponent has its best reply but cannot freeze.
        let after = position.after_unchecked(answer);
        let movable = after.with_frozen(None).movable_kinds();
        let idle = Kind::ALL
            .into_iter()
            .find(|&other| other != kind && !movable.has(other))?;
        let careless = self.opinion_of(position, answer.mv.freezing(idle), nodes / 2)?;
        let any_kind = best.chance - careless.chance <= TOLERANCE;
        let reply = careless.line.get(1).map(|reply| reply.mv);
        let met = position.after_unchecked(careless.line[0]);
        let banned = reply.and_then(|mv| met.moved_kind(mv)) == Some(kind);
        (any_kind || (banned && best.chance - careless.chance >= CLEAR)).then_some(())?;

        let side_nodes = nodes.min(SIDE_NODES);
        let danger = self
            .danger(position, side_nodes)
            .filter(|danger| danger.chance >= WINNING);
        let in_danger = danger.is_some() || position.in_check();
        let one_kind = answers.iter().all(|turn| turn.freeze == answer.freeze);
        let task = match (rest.chance <= LOST, best.chance >= WINNING) {
            (true, winning) if one_kind && (in_danger || !winning) => Task::SavingFreeze,
            (_, true) => Task::WinningFreeze,
            (_, false) => return None,
        };
        let bare = self.opinion_of(position, answer.mv.into(), side_nodes);
        let foil = bare
            .filter(|bare| best.chance - bare.chance >= GAP)
            .unwrap_or(rest);
        let threat = danger.filter(|_| task == Task::SavingFreeze);
        let mut puzzle = pose(position, task, answers, &best, &foil, threat);
        puzzle
            .themes
            .extend(any_kind.then_some(Theme::DeniesFreeze));
        puzzle.grade = grade(&puzzle, &best);
        Some(puzzle)
    }

    /// What the opponent would do after a pass.
    fn danger(&mut self, position: &Position, nodes: u64) -> Option<Opinion> {
        self.opinion(&after_pass(position)?, &Restrictions::default(), nodes)
    }

    /// A move that parries a freeze, where the best move of ordinary shogi loses to it.
    fn guard(&mut self, position: &Position, nodes: u64) -> Option<Puzzle> {
        let side_nodes = nodes.min(SIDE_NODES);
        let threat = self.danger(position, side_nodes)?;
        (threat.chance >= GAP && threat.line[0].freeze.is_some()).then_some(())?;
        let plain = self.opinion(
            &with_counts(position, 0, 0),
            &Restrictions::default(),
            side_nodes,
        )?;
        let foil = self.opinion_of(position, plain.line[0], nodes / 2)?;
        (foil.chance <= 100 - GAP && foil.line.get(1)?.freeze.is_some()).then_some(())?;
        let best = self.opinion(position, &Restrictions::default(), nodes)?;
        let careless = foil.chance.max(100 - threat.chance);
        // A check only puts the question off.
        let quiet = !position.gives_check(best.line[0].mv);
        (quiet && best.chance >= PLAYABLE && best.chance - careless >= GAP).then_some(())?;
        let mut puzzle = pose(
            position,
            Task::Guard,
            vec![best.line[0]],
            &best,
            &foil,
            Some(threat),
        );
        puzzle.grade = grade(&puzzle, &best);
        Some(puzzle)
    }

    /// Several moves may guard, so the answer need only stay as good as the best.
    fn guard_again(&mut self, puzzle: &Puzzle, nodes: u64) -> Option<Puzzle> {
        let (position, answer) = (&puzzle.position, puzzle.solution[0]);
        let best = self.opinion(position, &Restrictions::default(), nodes)?;
        let own = match best.line[0] == answer {
            true => best.clone(),
            false => self.opinion_of(position, answer, nodes / 2)?,
        };
        (own.chance >= PLAYABLE && best.chance - own.chance <= TOLERANCE).then_some(())?;
        let foil = self.opinion_of(position, puzzle.tactic.foil[0], nodes / 2)?;
        (own.chance - foil.chance >= GAP && foil.line.get(1)?.freeze.is_some()).then_some(())?;
        let mut again = puzzle.clone();
        again.tactic.chances = [own.chance, foil.chance];
        (again.solution, again.tactic.foil) = (own.line, foil.line);
        Some(again)
    }

    /// A puzzle from a position in which `played` was a mistake: the mate or the freeze that was
    /// missed, or else any better move. None if a search of `nodes` finds little wrong with it.
    pub fn from_mistake(
        &mut self,
        position: &Position,
        played: Turn,
        nodes: u64,
    ) -> Option<Puzzle> {
        self.engine.clear();
        let own = self.opinion_of(position, played, nodes)?;
        let mut puzzle = match self.missed_mate(position, played, nodes) {
            Some(mate) => mate,
            None => {
                let best = self.opinion(position, &Restrictions::default(), nodes)?;
                (best.chance - own.chance > TOLERANCE).then_some(())?;
                let freeze = best.line[0]
                    .freeze
                    .and_then(|_| self.freeze(position, nodes));
                let mut puzzle = freeze
                    .filter(|puzzle| !puzzle.accepts(played))
                    .unwrap_or_else(|| {
                        pose(
                            position,
                            Task::BetterMove,
                            vec![best.line[0]],
                            &best,
                            &own,
                            None,
                        )
                    });
                puzzle.grade = grade(&puzzle, &best);
                (puzzle.tactic.foil, puzzle.tactic.chances[1]) = (own.line, own.chance);
                puzzle
            }
        };
        // The same position may be among the shipped puzzles.
        puzzle.id.insert(0, 'm');
        Some(puzzle)
    }
}

fn pose(
    position: &Position,
    task: Task,
    answers: Vec<Turn>,
    best: &Opinion,
    foil: &Opinion,
    threat: Option<Opinion>,
) -> Puzzle {
    let mut puzzle = Puzzle::new(position.clone(), best.line.clone(), 1, Vec::new());
    puzzle.task = task;
    puzzle.tactic = Tactic {
        answers,
        foil: foil.line.clone(),
        threat: threat.map_or(Vec::new(), |threat| threat.line),
        chances: [best.chance, foil.chance],
    };
    puzzle
}

/// The depth at which the engine finds the answer, and more for what people overlook.
fn grade(puzzle: &Puzzle, best: &Opinion) -> u8 {
    let (position, mv) = (&puzzle.position, best.line[0].mv);
    let quiet = !position.gives_check(mv) && position.piece_at(mv.to()).is_none();
    let features = [
        quiet,
        puzzle.themes.contains(&Theme::DeniesFreeze),
        puzzle.task != Task::WinningFreeze && !position.in_check(),
    ];
    let overlooked = features.into_iter().map(u32::from).sum::<u32>() * OVERLOOKED;
    let difficulty = best.found_at.saturating_sub(1) + overlooked;
    1 + GRADE_STEPS
        .iter()
        .filter(|&&step| difficulty >= step)
        .count() as u8
}
