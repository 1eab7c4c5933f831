//! Answering a person's try at a puzzle.

use tsurara_engine::{Game, IllegalTurn, Turn};

use crate::explain::refutation;
use crate::mine::tolerance;
use crate::{Examiner, Judgement, Puzzle, Task, Verdict, Voice};

/// The solver's nodes for a try at a mate, and the engine's for a try that is no known answer.
const MATE_NODES: u64 = 10_000_000;
const TACTIC_NODES: u64 = 200_000;

/// How a try has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It ends the puzzle.
    Solved,
    /// The mate goes on.
    Right,
    /// It fails.
    Wrong,
    /// It could not be decided.
    Unknown,
}

/// The answer to a try.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    /// How it has done.
    pub mark: Mark,
    /// The try, and then the defence or the refutation.
    pub line: Vec<Turn>,
    /// Why, in a sentence.
    pub remark: String,
}

impl Examiner {
    /// Judges `turn` at the end of `game`, which has the turns played since the puzzle's start.
    pub fn respond(
        &mut self,
        puzzle: &Puzzle,
        game: &Game,
        turn: Turn,
        voice: Voice,
    ) -> Result<Response, IllegalTurn> {
        let after = game.after(turn)?;
        let (mark, line, remark) = match puzzle.task {
            Task::Mate => {
                let left = puzzle.plies().saturating_sub(game.turns().len() as u32);
                let judgement = self
                    .solver
                    .judge(game, turn, left, &self.query(MATE_NODES))?;
                let (mark, defence, remark) = of_mate(puzzle, &after, judgement, voice);
                (mark, [turn].into_iter().chain(defence).collect(), remark)
            }
            _ if puzzle.accepts(turn) => (Mark::Solved, vec![turn], String::new()),
            _ => self.of_tactic(puzzle, turn, voice),
        };
        Ok(Response { mark, line, remark })
    }

    fn of_tactic(
        &mut self,
        puzzle: &Puzzle,
        turn: Turn,
        voice: Voice,
    ) -> (Mark, Vec<Turn>, String) {
        self.engine.clear();
        let [best, foil] = puzzle.tactic.chances;
        let (line, chance) = if puzzle.tactic.foil[0] == turn {
            (puzzle.tactic.foil.clone(), foil)
        } else if let Some(own) = self.opinion_of(&puzzle.position, turn, TACTIC_NODES) {
            (own.line, own.chance)
        } else {
            return (Mark::Unknown, vec![turn], undecided(voice));
        };
        if best - chance <= tolerance(puzzle.task) {
            let remark = voice
                .language
                .pick("この手も正解です。", "That is as good.");
            return (Mark::Solved, vec![turn], remark.into());
        }
        let mut remark = refutation(&puzzle.game(), &line, chance, voice);
        if turn.mv == puzzle.solution[0].mv && puzzle.solution[0].freeze.is_some() {
            remark += voice.language.pick(
                "手は合っています。フリーズを考えてください。",
                " The move is right: think about the freeze.",
            );
        }
        (Mark::Wrong, line, remark)
    }

    /// The rest of the solution after `game`: the puzzle's own, unless the tries have left it.
    pub fn rest(&mut self, puzzle: &Puzzle, game: &Game) -> Vec<Turn> {
        if let Some(rest) = puzzle.solution.strip_prefix(game.turns()) {
            return rest.to_vec();
        }
        let left = puzzle.plies().saturating_sub(game.turns().len() as u32);
        let query = self.query(MATE_NODES).with_max_plies(left);
        match self.solver.solve(game, &query).verdict {
            Verdict::Mate(mate) => mate.line,
            _ => Vec::new(),
        }
    }

    /// Which piece moves next, and whether with a freeze.
    pub fn hint(&mut self, puzzle: &Puzzle, game: &Game, voice: Voice) -> String {
        let language = voice.language;
        let next = self.rest(puzzle, game).first().copied();
        let Some((turn, kind)) =
            next.and_then(|turn| Some((turn, game.position().moved_kind(turn.mv)?)))
        else {
            return undecided(voice);
        };
        let freeze = turn
            .freeze
            .map_or("", |_| language.pick("（フリーズ付き）", ", with a freeze"));
        let kind = voice.kind(kind);
        match turn.mv.from() {
            Some(from) => language.pick(
                format!(
                    "{}{}の{kind}を動かします{freeze}。",
                    from.file(),
                    from.rank()
                ),
                format!("Move the {kind} on {from}{freeze}."),
            ),
            None => language.pick(
                format!("{kind}を打ちます{freeze}。"),
                format!("Drop a {kind}{freeze}."),
            ),
        }
    }
}

fn undecided(voice: Voice) -> String {
    let text = ["読み切れませんでした。", "That could not be decided."];
    voice.language.pick(text[0], text[1]).into()
}

/// `after` ends with the try.
fn of_mate(
    puzzle: &Puzzle,
    after: &Game,
    judgement: Judgement,
    voice: Voice,
) -> (Mark, Option<Turn>, String) {
    let language = voice.language;
    match judgement {
        Judgement::Mate => (
            Mark::Solved,
            None,
            language.pick("詰みです。", "Mate.").into(),
        ),
        Judgement::Right { defence, .. } => {
            // The puzzle's own defence is the one after which the solution is unique.
            let own = puzzle.solution.strip_prefix(after.turns());
            let defence = own.and_then(<[_]>::first).copied().unwrap_or(defence);
            let reply = voice.turn(after, defence);
            let remark =
                language.pick(format!("応手は{reply}。"), format!("The reply is {reply}."));
            (Mark::Right, Some(defence), remark)
        }
        Judgement::NoCheck => {
            let remark = language.pick("王手になっていません。", "That is no check.");
            (Mark::Wrong, None, remark.into())
        }
        Judgement::Escapes { defence } => {
            let reply = voice.turn(after, defence);
            let remark = language.pick(
                format!("{reply}で詰みません。"),
                format!("After {reply} there is no mate."),
            );
            (Mark::Wrong, Some(defence), remark)
        }
        Judgement::TooSlow { defence } => {
            let (reply, plies) = (voice.turn(after, defence), puzzle.plies());
            let remark = language.pick(
                format!("{reply}で、{plies}手では詰みません。"),
                format!("After {reply} there is no mate within {plies} plies in all."),
            );
            (Mark::Wrong, Some(defence), remark)
        }
        Judgement::Unknown => (Mark::Unknown, None, undecided(voice)),
    }
}
