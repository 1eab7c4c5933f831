//! Freeze Shogi in a GUI that knows only ordinary shogi: the freezes are called aloud.
//!
//! The GUI sends bare moves. The engine's own freezes come from its memory, and the person's from
//! a text file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tsurara_engine::{Game, Kind, Move, Turn};

use super::options::Options;
use crate::files::read_text;

/// Far more than 198 freezes and their comments need.
const MAX_FILE_BYTES: usize = 64 << 10;
/// Full-width forms lie this far above their ASCII twins.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

/// A freeze that the engine played.
struct Played {
    start_key: u64,
    /// The whole game up to and including the move, so that a take-back forgets nothing that
    /// still holds and keeps nothing that does not.
    moves: Vec<Move>,
    kind: Kind,
}

impl Played {
    fn is_part_of(&self, start_key: u64, moves: &[Move]) -> bool {
        self.start_key == start_key && moves.starts_with(&self.moves)
    }
}

/// The freezes that the engine has played in this game.
#[derive(Default)]
pub(super) struct Memory(Mutex<Vec<Played>>);

impl Memory {
    fn lock(&self) -> MutexGuard<'_, Vec<Played>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn clear(&self) {
        self.lock().clear();
    }

    /// Notes that the engine answers `game` with `turn`, in place of any earlier answer.
    pub(super) fn record(&self, game: &Game, turn: Turn) {
        let start_key = game.start().repetition_key();
        let moves: Vec<_> = game
            .turns()
            .iter()
            .chain([&turn])
            .map(|turn| turn.mv)
            .collect();
        let mut played = self.lock();
        played.retain(|earlier| {
            earlier.moves.len() < moves.len() || !earlier.is_part_of(start_key, &moves)
        });
        played.extend(turn.freeze.map(|kind| Played {
            start_key,
            moves,
            kind,
        }));
    }

    /// The engine's freezes along `game`, by ply from 1.
    fn along(&self, game: &Game) -> Vec<(usize, Kind)> {
        let moves: Vec<_> = game.turns().iter().map(|turn| turn.mv).collect();
        let key = game.start().repetition_key();
        self.lock()
            .iter()
            .filter(|played| played.is_part_of(key, &moves))
            .map(|played| (played.moves.len(), played.kind))
            .collect()
    }
}

/// The ordinary game `bare` with the options' counts and every freeze that was called.
pub(super) fn add_freezes(
    bare: &Game,
    options: &Options,
    memory: &Memory,
    mut remark: impl FnMut(&str),
) -> Game {
    let mut called = match &options.freeze_file {
        Some(path) if options.level.obeys_freezes() => read_file(path, &mut remark),
        _ => BTreeMap::new(),
    };
    called.extend(memory.along(bare));

    let mut game = Game::new(bare.start().clone().with_freezes(options.freezes));
    for (ply, &Turn { mv, .. }) in (1..).zip(bare.turns()) {
        if let Some(kind) = game
            .position()
            .frozen()
            .filter(|&kind| game.position().moved_kind(mv) == Some(kind))
        {
            if ply == bare.turns().len() {
                remark(&format!(
                    "move {ply} ({mv}) ignores the freeze on the {kind}; playing on"
                ));
            }
            divert_last_freeze(&mut game, kind);
        }
        let turn = Turn {
            mv,
            freeze: called.get(&ply).copied(),
        };
        if let Err(cause) = game.try_play(turn) {
            remark(&format!("the freeze at move {ply} is left out: {cause}"));
            game.try_play(mv.into())
                .expect("the move is legal in ordinary shogi, and its kind is not frozen");
        }
    }
    game
}

/// Keeps the last freeze spent, but on another kind than `kind`.
fn divert_last_freeze(game: &mut Game, kind: Kind) {
    let other = if kind == Kind::ProLance {
        Kind::ProKnight
    } else {
        Kind::ProLance
    };
    if let Some(turn) = game.undo() {
        game.try_play(turn.mv.freezing(other))
            .expect("one freeze is as legal as another");
    }
}

fn read_file(path: &Path, remark: &mut impl FnMut(&str)) -> BTreeMap<usize, Kind> {
    let text = read_text(path, MAX_FILE_BYTES).unwrap_or_else(|error| {
        remark(&format!(
            "cannot read FreezeFile {}: {error}",
            path.display()
        ));
        String::new()
    });
    let mut called = BTreeMap::new();
    let mut first_bad = None;
    for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let line: String = line
            .chars()
            .map(to_half_width)
            .take_while(|&character| character != '#')
            .collect();
        match read_entry(line.trim()) {
            Some((ply, kind)) => drop(called.insert(ply, kind)),
            None if line.trim().is_empty() => {}
            None => first_bad = first_bad.or(Some(number)),
        }
    }
    if let Some(number) = first_bad {
        remark(&format!(
            "FreezeFile {} line {number}: write a move number and a kind, as in \"12 S\"",
            path.display()
        ));
    }
    called
}

fn to_half_width(character: char) -> char {
    match character {
        '！'..='～' => {
            char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET).unwrap_or(character)
        }
        _ => character,
    }
}

/// Reads `12 S`, `31 馬` and their like: `12,s`, `31手目 馬`, `8 zB+`.
fn read_entry(line: &str) -> Option<(usize, Kind)> {
    let (ply, rest) = line.split_at(line.find(|character: char| !character.is_ascii_digit())?);
    let name = rest.trim_start_matches(|character: char| {
        character.is_whitespace() || ",、.:;手目zF".contains(character)
    });
    let kind = Kind::from_japanese(name).or_else(|| Kind::from_usi(&name.to_ascii_uppercase()))?;
    Some((ply.parse().ok().filter(|&ply| ply > 0)?, kind))
}
