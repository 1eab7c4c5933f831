//! Which positions are searched, and in what order.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use tsurara_engine::search::score;
use tsurara_engine::{Color, Freezes, Game, IllegalTurn, Rules, Turn};

use crate::judge::Judge;
use crate::{Analysis, Assessment, Effort, Evaluator, Line, Proof, percent};

/// Positions that share an engine's table. It is fixed, so that the result does not depend on
/// how many threads divide the game.
const PART_POSITIONS: usize = 16;
/// A move that seems to lose this many points of win rate is looked at again. It is below the
/// least that earns a label, so that a bad move which was underrated is found too.
const SUSPECT_LOSS: f64 = 4.0;
/// So is a move that seems to gain this many, as the search before it must have missed something.
const SUSPECT_GAIN: f64 = 10.0;

/// What to analyse. The default is every move, with one line a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scope {
    /// The moves, counted from 1.
    pub moves: RangeInclusive<usize>,
    /// The only player whose moves are judged.
    pub side: Option<Color>,
    /// How many lines each position gets.
    pub multipv: usize,
}

impl Default for Scope {
    fn default() -> Self {
        Self {
            moves: 1..=usize::MAX,
            side: None,
            multipv: 1,
        }
    }
}

/// `game` with other freeze counts at its start. With none, its freezes are taken off its moves.
pub(crate) fn with_freezes(game: &Game, freezes: Freezes) -> Result<Game, IllegalTurn> {
    let keep = |kind: Option<_>| kind.filter(|_| freezes != Freezes::NONE);
    let start = game
        .start()
        .clone()
        .with_frozen(keep(game.start().frozen()));
    let mut changed = Game::new(start.with_freezes(freezes));
    for turn in game.turns() {
        changed.try_play(Turn {
            mv: turn.mv,
            freeze: keep(turn.freeze),
        })?;
    }
    Ok(changed)
}

/// Analyses `game` on this thread. `on_position` gets each position's number of moves played and
/// its assessment, before mates are carried over to its neighbours, and gets it again if it is
/// searched deeper.
pub fn analyze<E: Evaluator>(
    game: &Game,
    scope: &Scope,
    evaluator: &mut E,
    mut on_position: impl FnMut(usize, &Assessment),
) -> Result<Analysis, E::Error> {
    let mut plan = Plan::new(game, scope);
    while let parts @ [_, ..] = &plan.next_round()[..] {
        for part in parts {
            let found = plan.examine(part, evaluator, &mut on_position)?;
            plan.take(found);
        }
    }
    plan.conclude(evaluator)
}

/// An analysis in rounds, each cut into parts that threads can examine side by side.
pub(crate) struct Plan<'a> {
    game: &'a Game,
    scope: &'a Scope,
    /// By the number of moves played.
    positions: Vec<Option<Assessment>>,
}

/// Neighbouring positions that one engine searches.
pub(crate) struct Part {
    /// By the number of moves played.
    positions: Vec<usize>,
    effort: Effort,
}

impl<'a> Plan<'a> {
    /// A plan for the moves of `game` that `scope` names.
    pub(crate) fn new(game: &'a Game, scope: &'a Scope) -> Self {
        Self {
            game,
            scope,
            positions: vec![None; game.turns().len() + 1],
        }
    }

    /// What is still to be searched: first every position, then, until none is left, those on
    /// either side of a suspect move.
    pub(crate) fn next_round(&self) -> Vec<Part> {
        let last = self.game.turns().len().min(*self.scope.moves.end());
        let all = self.scope.moves.start().saturating_sub(1)..=last;
        let mut wanted: Vec<_> = all.filter(|&at| self.positions[at].is_none()).collect();
        let mut effort = Effort::Usual;
        if wanted.is_empty() {
            (wanted, effort) = (self.suspects().into_iter().collect(), Effort::Deeper);
        }
        let runs = wanted.chunk_by(|a, b| a + 1 == *b);
        let parts = runs.flat_map(|run| run.chunks(PART_POSITIONS));
        let part = |positions: &[usize]| Part {
            positions: positions.into(),
            effort,
        };
        parts.map(part).collect()
    }

    /// How many positions the next round has.
    pub(crate) fn waiting(&self) -> usize {
        self.next_round()
            .iter()
            .map(|part| part.positions.len())
            .sum()
    }

    fn suspects(&self) -> BTreeSet<usize> {
        let (rules, first) = (
            Rules::of(self.game.start()),
            self.game.start().side_to_move(),
        );
        let mut suspects = BTreeSet::new();
        for (at, pair) in self.positions.windows(2).enumerate() {
            let [Some(before), Some(after)] = pair else {
                continue;
            };
            let mover = if at % 2 == 0 { first } else { !first };
            let loss = percent(rules, before.score()) - percent(rules, -after.score());
            if self.scope.side != Some(!mover) && !(-SUSPECT_GAIN..SUSPECT_LOSS).contains(&loss) {
                let open = |found: &Assessment| {
                    found.effort == Effort::Usual
                        && !found.best_line().is_empty()
                        && !score::is_decided(found.score())
                };
                suspects.extend(open(before).then_some(at));
                suspects.extend(open(after).then_some(at + 1));
            }
        }
        suspects
    }

    /// Searches the positions of `part`. It goes backwards, so that the engine knows what became
    /// of each move when it comes to judge it.
    pub(crate) fn examine<E: Evaluator>(
        &self,
        part: &Part,
        evaluator: &mut E,
        mut on_position: impl FnMut(usize, &Assessment),
    ) -> Result<Vec<(usize, Assessment)>, E::Error> {
        let mut game = self.game.clone();
        let mut found = Vec::new();
        evaluator.clear()?;
        for &played in part.positions.iter().rev() {
            while game.turns().len() > played {
                game.undo();
            }
            let assessment = evaluate(&game, self.scope.multipv, part.effort, evaluator)?;
            on_position(played, &assessment);
            found.push((played, assessment));
        }
        Ok(found)
    }

    /// Keeps what [`Plan::examine`] found.
    pub(crate) fn take(&mut self, found: Vec<(usize, Assessment)>) {
        for (played, assessment) in found {
            self.positions[played] = Some(assessment);
        }
    }

    /// Judges the moves, with the few more searches that freezes and mates call for.
    pub(crate) fn conclude<E: Evaluator>(self, evaluator: &mut E) -> Result<Analysis, E::Error> {
        let mut positions = self.positions;
        evaluator.clear()?;
        let mut game = Game::new(self.game.start().clone());
        let mut moves = Vec::new();
        for (played, &turn) in self.game.turns().iter().enumerate() {
            if let [Some(before), Some(after), ..] = &mut positions[played..] {
                let wanted = self
                    .scope
                    .side
                    .is_none_or(|side| side == game.position().side_to_move());
                let mut judge = Judge {
                    game: &mut game,
                    evaluator,
                    turn,
                    before,
                    after,
                };
                let mate_missed = judge.follow_mate();
                if wanted {
                    moves.push(judge.judge(mate_missed)?);
                }
            }
            game.try_play(turn).expect("a game's turns are legal");
        }
        Ok(Analysis {
            engine: evaluator.name(),
            game,
            positions,
            moves,
        })
    }
}

/// Searches a position and looks for a mate in it, unless the rules have decided it.
pub(crate) fn evaluate<E: Evaluator>(
    game: &Game,
    lines: usize,
    effort: Effort,
    evaluator: &mut E,
) -> Result<Assessment, E::Error> {
    let position = game.position();
    let by_rule = game.outcome().map(|outcome| match outcome.winner() {
        Some(winner) if winner == position.side_to_move() => score::win_in(0),
        Some(_) => score::loss_in(0),
        None => 0,
    });
    if let Some(score) = by_rule.or(position.can_declare_win().then_some(score::MAX_EVAL)) {
        return Ok(Assessment::new(
            vec![Line {
                score,
                turns: Vec::new(),
            }],
            0,
            0,
            Duration::ZERO,
        ));
    }
    let mut evaluation = evaluator.search(game, lines, effort)?;
    evaluation.effort = effort;
    // A freeze can win at once without a check, which the solver does not try.
    let immediate = evaluation.best_line().first().copied().filter(|&turn| {
        position
            .after(turn)
            .is_ok_and(|next| !next.has_legal_turn())
            && score::is_win(evaluation.score())
    });
    evaluation.proof =
        immediate.map_or_else(|| evaluator.prove(game), |turn| Proof::Mate(vec![turn]));
    if let Proof::Mate(turns) = &evaluation.proof {
        let mate = Line {
            score: score::win_in(turns.len().min(LONGEST_MATE)),
            turns: turns.clone(),
        };
        put_first(&mut evaluation, mate);
    }
    Ok(evaluation)
}

/// The score scale has no room for more plies.
pub(crate) const LONGEST_MATE: usize = 1_900;

/// Makes `line` the best line, unless the search has found as much.
fn put_first(evaluation: &mut Assessment, line: Line) {
    if line.score > evaluation.score() {
        let count = evaluation.lines.len().max(1);
        evaluation
            .lines
            .retain(|other| other.turns.first() != line.turns.first());
        evaluation.lines.insert(0, line);
        evaluation.lines.truncate(count);
    }
}
