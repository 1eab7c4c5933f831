//! Positions and turns as the page sends them.

use tsurara_engine::{Game, GameTextError, Position, SfenError, Turn, UsiTurn};
use tsurara_kifu::notation::{self, NotationError};

use crate::problem::{Code, Result};

/// Reads a handicap's Japanese name, an SFEN, or the end of a USI game.
pub(crate) fn position(text: &str) -> Result<Position> {
    if let Some(position) = tsurara_kifu::handicap(text) {
        return Ok(position);
    }
    match text.parse::<Game>() {
        Ok(game) => Ok(game.position().clone()),
        Err(GameTextError::Sfen(SfenError::Impossible(cause))) => Err(cause.into()),
        Err(cause) => Err(Code::Unreadable.because(cause)),
    }
}

/// Plays `texts`, in USI or Japanese notation, and returns them as turns.
pub(crate) fn play(game: &mut Game, texts: &[String]) -> Result<Vec<Turn>> {
    let play_one = |text: &String| {
        let turn = turn(game, text.trim())?;
        game.try_play(turn)?;
        Ok(turn)
    };
    texts.iter().map(play_one).collect()
}

fn turn(game: &Game, text: &str) -> Result<Turn> {
    let as_usi = match text.parse::<UsiTurn>() {
        Ok(usi) => return Ok(usi.check(game.position())?),
        Err(cause) => cause,
    };
    let previous = game.turns().last().map(|turn| turn.mv.to());
    notation::parse(game.position(), text, previous).map_err(|error| match error {
        NotationError::Illegal(cause) => cause.into(),
        _ if text.is_ascii() => Code::Unreadable.because(as_usi),
        _ => Code::Unreadable.because(error),
    })
}
