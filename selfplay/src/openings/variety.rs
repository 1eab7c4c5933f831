//! Which games begin otherwise than with a line and random moves.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::IndexedRandom;
use serde::Serialize;
use tsurara_engine::{Freezes, Game, Position};

use super::entering;
use super::formations::{self, Finish};

/// The plies of an opening from the repertoire. Short ones leave the early game to the search.
const FORMATION_PLIES: RangeInclusive<u32> = 6..=56;
/// The plans take no thought for freezes, so a longer one mostly leaves a game that is decided.
const FREEZE_FORMATION_PLIES: RangeInclusive<u32> = 4..=30;
const HANDICAP_PLIES: RangeInclusive<u32> = 4..=30;
const CASTLED_PLIES: u32 = 40;
/// The handicaps, and how often each is drawn. The small ones make the closer games.
const HANDICAPS: [(&str, u32); 7] = [
    ("香落ち", 4),
    ("角落ち", 4),
    ("飛車落ち", 4),
    ("飛香落ち", 2),
    ("二枚落ち", 3),
    ("四枚落ち", 2),
    ("六枚落ち", 1),
];

/// The percentages of games with each other kind of start. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Variety {
    /// Both players build castles and attacks that people play, for 6 to 56 plies, or with
    /// freezes for 4 to 30.
    pub formations: u8,
    /// Gote gives from a lance to six pieces, and both build for 4 to 30 plies.
    pub handicaps: u8,
    /// One king or both have run towards the enemy's camp, and all freezes are spent.
    pub entering_kings: u8,
}

impl Variety {
    /// Every game from the repertoire.
    pub const FORMATIONS: Self = Self {
        formations: 100,
        handicaps: 0,
        entering_kings: 0,
    };

    /// The percentage of games that begin in any of these ways.
    pub fn total(&self) -> u32 {
        [self.formations, self.handicaps, self.entering_kings]
            .map(u32::from)
            .iter()
            .sum()
    }

    pub(super) fn is_none(&self) -> bool {
        self.total() == 0
    }

    /// An opening, unless the draw leaves this game to the lines.
    pub(super) fn draw(
        &self,
        freezes: Freezes,
        finish: Finish,
        random: &mut impl Rng,
    ) -> Option<Game> {
        let even = Position::startpos().with_freezes(freezes);
        let lot = random.random_range(0..100);
        if lot < self.formations {
            let plies = match freezes {
                Freezes::NONE => FORMATION_PLIES,
                _ => FREEZE_FORMATION_PLIES,
            };
            let plies = random.random_range(plies);
            Some(formations::build(even, plies, finish, random))
        } else if lot < self.formations + self.handicaps {
            let (name, _) = HANDICAPS
                .choose_weighted(random, |(_, weight)| *weight)
                .ok()?;
            let start = tsurara_kifu::handicap(name)?.with_freezes(freezes);
            let plies = random.random_range(HANDICAP_PLIES);
            Some(formations::build(start, plies, finish, random))
        } else if u32::from(lot) < self.total() {
            // While freezes are left, a king in the open is mated at once.
            let castled =
                formations::build(Position::startpos(), CASTLED_PLIES, Finish::Planned, random);
            Some(entering::compose(castled.position(), random).map_or(castled, Game::new))
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use tsurara_engine::{Color, Freezes, Game, Kind, Position};

    use super::{Finish, Variety};
    use crate::openings::{Purpose, random};

    const GAMES: usize = 200;
    const FINISHES: [Finish; 2] = [Finish::Planned, Finish::Scattered];

    fn drawn(formations: u8, handicaps: u8, entering_kings: u8, finish: Finish) -> Vec<Game> {
        let variety = Variety {
            formations,
            handicaps,
            entering_kings,
        };
        drawn_with(variety, Freezes::STANDARD, finish)
    }

    fn drawn_with(variety: Variety, freezes: Freezes, finish: Finish) -> Vec<Game> {
        let draw = |number| variety.draw(freezes, finish, &mut random(1, Purpose::Variety, number));
        let games: Vec<_> = (0..GAMES as u64).filter_map(draw).collect();
        for game in &games {
            assert_eq!(game.to_string().parse::<Game>().unwrap(), *game);
            assert_eq!(game.outcome(), None);
            assert_eq!(
                game.position().is_ordinary(),
                variety.entering_kings > 0 || freezes == Freezes::NONE
            );
        }
        games
    }

    fn count(games: &[Game], test: impl Fn(&Position, Color) -> bool) -> usize {
        let either = |game: &&Game| Color::ALL.iter().any(|&color| test(game.position(), color));
        games.iter().filter(either).count()
    }

    #[test]
    fn formations_are_varied_and_reach_the_castles() {
        for finish in FINISHES {
            let games = drawn_with(Variety::FORMATIONS, Freezes::NONE, finish);
            let distinct: HashSet<_> = games.iter().map(|game| game.position().key()).collect();
            assert!(distinct.len() > GAMES * 9 / 10);
            let has = |pieces: [(Kind, &str); 3]| {
                count(&games, |position, color| {
                    pieces.iter().all(|&(kind, square)| {
                        let mut found = position.pieces(color, kind).into_iter();
                        found.any(|found| found.seen_by(color).to_string() == square)
                    })
                })
            };
            let mino = has([(Kind::King, "2h"), (Kind::Silver, "3h"), (Kind::Gold, "4i")]);
            let anaguma = has([
                (Kind::King, "9i"),
                (Kind::Lance, "9h"),
                (Kind::Silver, "8h"),
            ]);
            let yagura = has([(Kind::Silver, "7g"), (Kind::Gold, "7h"), (Kind::Gold, "6g")]);
            assert!(
                mino > 0 && anaguma > 0 && yagura > 0,
                "{mino} {anaguma} {yagura}"
            );
        }
    }

    #[test]
    fn no_formation_leaves_a_mate_in_one_by_a_freeze() {
        let planned = drawn(100, 0, 0, Finish::Planned);
        assert!(planned.iter().all(|game| game.turns().len() <= 30));
        for game in planned
            .into_iter()
            .chain(drawn(100, 0, 0, Finish::Scattered))
        {
            let mut turns = game.position().legal_turns().into_iter();
            let mate = turns.find(|&turn| !game.position().after_unchecked(turn).has_legal_turn());
            assert_eq!(mate, None, "{game}");
        }
    }

    #[test]
    fn a_share_of_games_has_a_handicap() {
        for finish in FINISHES {
            let games = drawn(0, 50, 0, finish);
            assert!((GAMES * 4 / 10..GAMES * 6 / 10).contains(&games.len()));
            assert!(
                games
                    .iter()
                    .all(|game| game.start().occupied().count() < 40)
            );
        }
    }

    #[test]
    fn entering_kings_have_left_home_with_a_whole_set() {
        let games = drawn(0, 0, 100, Finish::Scattered);
        let advanced =
            |position: &Position, color| position.king(color).unwrap().seen_by(color).rank() <= 5;
        assert!(count(&games, advanced) > GAMES * 9 / 10);
        for position in games.iter().map(Game::position) {
            let held =
                Color::ALL.map(|color| Kind::IN_HAND.map(|kind| position.hand(color).count(kind)));
            let held: u8 = held.as_flattened().iter().sum();
            assert_eq!(position.occupied().count() + u32::from(held), 40);
        }
    }
}
