//! A puzzle's task in words, and why its answer is right.

use tsurara_engine::{Game, Kind, Position, Turn};
use tsurara_kifu::Language;

use crate::threat::after_pass;
use crate::{Puzzle, Task, Theme, Voice};

/// The replies that a freeze bans are named up to this many.
const MAX_BANNED: usize = 3;

/// One part of an explanation: a line to play on the board, and what it shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene {
    /// The puzzle's position, or the same with the opponent to move.
    pub start: Position,
    /// Legal turns from there.
    pub turns: Vec<Turn>,
    /// A word or two.
    pub title: &'static str,
    /// A sentence or two.
    pub caption: String,
}

impl Puzzle {
    /// Such as `Mate in 3` or `Winning freeze`.
    pub fn title(&self, language: Language) -> String {
        let plies = self.plies();
        match self.task {
            Task::Mate => language.pick(format!("{plies}手詰"), format!("Mate in {plies}")),
            Task::WinningFreeze => language.pick("決め手のフリーズ", "Winning freeze").into(),
            Task::SavingFreeze => language.pick("しのぎのフリーズ", "Saving freeze").into(),
            Task::Guard => language
                .pick("フリーズを受ける", "Guard against a freeze")
                .into(),
            Task::BetterMove => language.pick("次の一手", "A better move").into(),
        }
    }

    /// What the solver is to do.
    pub fn prompt(&self, voice: Voice) -> String {
        let language = voice.language;
        let fixed = match self.task {
            Task::Mate => language.pick("王手の連続で詰ませてください。", "Check on every move."),
            Task::WinningFreeze => language.pick(
                "勝ちを決める手とフリーズを見つけてください。",
                "Find the move and the freeze that win.",
            ),
            Task::SavingFreeze => language.pick(
                "フリーズしないと負けです。助かる手を見つけてください。",
                "You lose without a freeze. Find the move and the freeze that save you.",
            ),
            Task::Guard => language.pick(
                "相手はフリーズを狙っています。先に受けてください。",
                "Your opponent threatens a freeze. Guard against it.",
            ),
            Task::BetterMove => {
                let played = voice.line(&self.game(), &self.tactic.foil[..1]);
                return language.pick(
                    format!("実戦は{played}でした。もっと良い手を見つけてください。"),
                    format!("The game went {played}. Find a better move."),
                );
            }
        };
        fixed.into()
    }

    /// A game at the puzzle's start.
    pub fn game(&self) -> Game {
        Game::new(self.position.clone())
    }

    /// The answer, and for a puzzle that is not a mate the threat before it and a wrong try after.
    pub fn explain(&self, voice: Voice) -> Vec<Scene> {
        let language = voice.language;
        let answer = |caption| Scene {
            start: self.position.clone(),
            turns: self.solution.clone(),
            title: language.pick("正解", "Answer"),
            caption,
        };
        if self.task == Task::Mate {
            return vec![answer(self.mate_caption(voice))];
        }
        let scenes = [
            self.threat_scene(voice),
            Some(answer(self.answer_caption(voice))),
            Some(self.foil_scene(voice)),
        ];
        scenes.into_iter().flatten().collect()
    }

    /// What each of the attacker's freezes is for.
    fn mate_caption(&self, voice: Voice) -> String {
        let (mut game, mut sentences) = (self.game(), Vec::new());
        for (ply, &turn) in self.solution.iter().enumerate() {
            if ply % 2 == 0 {
                sentences.extend(turn.freeze.map(|kind| purpose(&game, turn, kind, voice)));
            }
            if game.try_play(turn).is_err() {
                break;
            }
        }
        let plies = self.plies();
        sentences
            .push((voice.language).pick(format!("まで{plies}手詰。"), format!("Mate in {plies}.")));
        sentences.join(voice.language.pick("", " "))
    }

    fn threat_scene(&self, voice: Voice) -> Option<Scene> {
        let (start, &first) = (after_pass(&self.position)?, self.tactic.threat.first()?);
        let first = voice.turn(&Game::new(start.clone()), first);
        Some(Scene {
            start,
            turns: self.tactic.threat.clone(),
            title: voice.language.pick("狙い", "Threat"),
            caption: voice.language.pick(
                format!("放っておくと{first}があります。"),
                format!("If you did nothing, {first} would come."),
            ),
        })
    }

    fn answer_caption(&self, voice: Voice) -> String {
        let (language, game, answer) = (voice.language, self.game(), self.solution[0]);
        let (spelt, chance) = (voice.turn(&game, answer), self.tactic.chances[0]);
        let mut text = match answer.freeze {
            Some(_) if self.themes.contains(&Theme::DeniesFreeze) => language.pick(
                format!("{spelt}。フリーズされた側はフリーズできないので、駒の種類はどれでも構いません。"),
                format!("{spelt}. Any kind will do: a frozen player cannot freeze back."),
            ),
            Some(kind) => {
                let name = voice.kind(kind);
                match self.banned_refutation(voice, kind) {
                    Some(reply) => language.pick(
                        format!("{spelt}。{name}が凍るので、{reply}と指せません。"),
                        format!("{spelt}. With the {name} frozen, {reply} is not allowed."),
                    ),
                    None => language.pick(
                        format!("{spelt}。相手は{name}を使えません。"),
                        format!("{spelt}. Your opponent must do without the {name}."),
                    ),
                }
            }
            None if self.task == Task::Guard => language.pick(
                format!("{spelt}なら、フリーズされても崩れません。"),
                format!("After {spelt} your position stands the freeze."),
            ),
            None => language.pick(format!("{spelt}が好手です。"), format!("{spelt} is best.")),
        };
        let others = self.tactic.answers.iter().filter(|&&turn| turn != answer);
        for other in others.map(|&turn| voice.turn(&game, turn)) {
            text += &language.pick(
                format!("{other}も正解です。"),
                format!(" {other} is right too."),
            );
        }
        text + &language.pick(
            format!("勝率{chance}%。"),
            format!(" Your chances: {chance}%."),
        )
    }

    /// The reply to the answer's bare move, if that is what freezing `kind` bans.
    fn banned_refutation(&self, voice: Voice, kind: Kind) -> Option<String> {
        let [first, reply, ..] = self.tactic.foil[..] else {
            return None;
        };
        let mut game = self.game();
        game.try_play(first).ok()?;
        let banned =
            first.mv == self.solution[0].mv && game.position().moved_kind(reply.mv) == Some(kind);
        banned.then(|| voice.turn(&game, reply.mv.into()))
    }

    fn foil_scene(&self, voice: Voice) -> Scene {
        let (language, foil) = (voice.language, &self.tactic.foil);
        let bare = foil[0] == self.solution[0].mv.into();
        Scene {
            start: self.position.clone(),
            turns: foil.clone(),
            title: match bare {
                true => language.pick("フリーズなし", "No freeze"),
                false => language.pick("失敗例", "A wrong try"),
            },
            caption: refutation(&self.game(), foil, self.tactic.chances[1], voice),
        }
    }
}

/// Says how the first turn of `line` is answered, and what chance is left.
pub(crate) fn refutation(game: &Game, line: &[Turn], chance: i32, voice: Voice) -> String {
    let (language, mut after) = (voice.language, game.clone());
    let first = voice.turn(game, line[0]);
    match line.get(1).filter(|_| after.try_play(line[0]).is_ok()) {
        Some(&reply) => {
            let reply = voice.turn(&after, reply);
            language.pick(
                format!("{first}には{reply}があり、勝率は{chance}%です。"),
                format!("{first} is met by {reply}, and your chances are {chance}%."),
            )
        }
        None => language.pick(
            format!("{first}では勝率{chance}%です。"),
            format!("After {first} your chances are {chance}%."),
        ),
    }
}

/// Why the check `turn`, at the end of `game`, freezes `kind`.
fn purpose(game: &Game, turn: Turn, kind: Kind, voice: Voice) -> String {
    let (language, spelt, mut bare) = (voice.language, voice.turn(game, turn), game.clone());
    if bare.try_play(turn.mv.into()).is_err() {
        return language.pick(
            format!("{spelt}：フリーズを付ければ、打ち歩詰めも反則になりません。"),
            format!("{spelt}: with any freeze, a pawn drop may mate."),
        );
    }
    let replies = bare.position().legal_moves();
    let banned = replies
        .iter()
        .filter(|&&mv| bare.position().moved_kind(mv) == Some(kind));
    let banned: Vec<_> = banned.map(|&mv| voice.turn(&bare, mv.into())).collect();
    let list = banned[..banned.len().min(MAX_BANNED)].join(language.pick("、", ", "));
    let more = if banned.len() > MAX_BANNED { "…" } else { "" };
    match banned.is_empty() {
        true => language.pick(
            format!("{spelt}：フリーズされた側はフリーズできません。"),
            format!("{spelt}: a frozen player cannot freeze back."),
        ),
        false => language.pick(
            format!("{spelt}で{list}{more}を封じます。"),
            format!("{spelt} rules out {list}{more}."),
        ),
    }
}
