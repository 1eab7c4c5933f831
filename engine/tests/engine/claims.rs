//! Whether what the engine says is true, with its pruning, quiescence and network on.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tsurara_engine::search::{Control, Limits, Line, score};
use tsurara_engine::{Engine, Freezes, Game, Position, Restrictions, Turn};

/// Mates of up to this many plies are checked.
const LONGEST_CLAIM: i32 = 5;
const RANDOM_PLIES: usize = 8;
const LAST_PLIES: usize = 10;
const LONGEST_GAME: usize = 200;

/// Decides short mates by trying every defence, quiet moves and all fourteen freezes included.
struct Referee {
    /// Only suggests the winner's turn, which is then checked like any other.
    adviser: Engine,
}

impl Referee {
    fn new() -> Self {
        Self {
            adviser: Engine::new(4).unwrap(),
        }
    }

    /// Whether the side to move wins within `plies`.
    fn wins(&mut self, game: &mut Game, plies: i32) -> bool {
        let position = game.position().clone();
        if let Some(outcome) = game.outcome() {
            return outcome.winner() == Some(position.side_to_move());
        }
        if plies < 1 || position.can_declare_win() {
            return plies >= 1;
        }
        let works = |this: &mut Self, game: &mut Game, turn| {
            game.try_play(turn).unwrap();
            let wins = this.loses(game, plies - 1);
            game.undo();
            wins
        };
        if plies > 1 {
            let limits = Limits::depth(plies + 1);
            let advice = self.adviser.search(game, &limits, &Control::new(), |_| {});
            if works(self, game, advice.best_move().unwrap()) {
                return true;
            }
        }
        let (checks, quiets): (Vec<_>, Vec<_>) =
            (position.legal_turns().into_iter()).partition(|turn| position.gives_check(turn.mv));
        (checks.into_iter().chain(quiets)).any(|turn| works(self, game, turn))
    }

    /// Whether the side to move loses within `plies`.
    fn loses(&mut self, game: &mut Game, plies: i32) -> bool {
        let position = game.position();
        if let Some(outcome) = game.outcome() {
            return outcome.winner() == Some(!position.side_to_move());
        }
        plies >= 2
            && !position.can_declare_win()
            && position.legal_turns().into_iter().all(|turn| {
                game.try_play(turn).unwrap();
                let loses = self.wins(game, plies - 1);
                game.undo();
                loses
            })
    }

    /// Whether playing `turn` wins or loses as quickly as a mate score of `plies` says.
    fn confirms(&mut self, game: &Game, turn: Turn, plies: i32) -> bool {
        let mut game = game.after(turn).unwrap();
        if plies > 0 {
            self.loses(&mut game, plies - 1)
        } else {
            self.wins(&mut game, -plies - 1)
        }
    }
}

/// The last positions of a quick game, each with freeze counts of its own.
fn endings(seed: u64) -> Vec<Position> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let freezes = [Freezes::NONE, Freezes::STANDARD][seed as usize % 2];
    let mut game = Game::new(Position::startpos().with_freezes(freezes));
    let mut engine = Engine::new(1).unwrap();
    let mut positions = Vec::new();
    while game.outcome().is_none() && positions.len() < LONGEST_GAME {
        positions.push(game.position().clone());
        let turn = if positions.len() <= RANDOM_PLIES {
            (*game.position().legal_moves().choose(&mut random).unwrap()).into()
        } else {
            let report = engine.search(&game, &Limits::nodes(300), &Control::new(), |_| {});
            report.best_move().unwrap()
        };
        game.try_play(turn).unwrap();
    }
    (positions.into_iter().rev().take(LAST_PLIES))
        .map(|position| {
            position.with_freezes(Freezes {
                sente: random.random_range(0..=3),
                gote: random.random_range(0..=3),
            })
        })
        .collect()
}

fn assert_legal(game: &Game, line: &Line<Turn>) {
    let mut after = game.clone();
    for &turn in &line.moves {
        (after.try_play(turn)).unwrap_or_else(|error| panic!("{game}: {line:?}: {error}"));
    }
}

/// Checks every line and short mate for the endings of `games` games, and counts both.
fn check_endings(games: u64) -> (usize, usize) {
    let (mut engine, mut referee) = (Engine::new(4).unwrap(), Referee::new());
    let (mut lines, mut mates) = (0, 0);
    for (index, position) in (0..games).flat_map(endings).enumerate() {
        let game = Game::new(position);
        engine.set_threads(1 + index % 2);
        let limits = Limits::depth(3 + index as i32 / 2 % 4).with_multipv(1 + index % 3);
        let mut reports = Vec::new();
        let last = engine.search(&game, &limits, &Control::new(), |report| {
            reports.push(report.clone());
        });
        if reports
            .last()
            .is_none_or(|report| report.lines != last.lines)
        {
            reports.push(last.clone());
        }
        let mut claims = Vec::new();
        for line in reports.iter().flat_map(|report| &report.lines) {
            assert_legal(&game, line);
            lines += 1;
            if let Some(plies) = score::mate_plies(line.score)
                && plies.abs() <= LONGEST_CLAIM
                && !claims.contains(&(line.moves[0], plies))
            {
                claims.push((line.moves[0], plies));
                assert!(
                    referee.confirms(&game, line.moves[0], plies),
                    "{game}: {line:?}"
                );
            }
        }
        mates += claims.len();
        // A loss as the best score is a claim about every turn.
        if let Some(plies) = last.score().and_then(score::mate_plies)
            && (-LONGEST_CLAIM..0).contains(&plies)
        {
            assert!(referee.loses(&mut game.clone(), -plies), "{game}: {last:?}");
        }
    }
    (lines, mates)
}

#[test]
fn short_mates_are_real_and_lines_legal() {
    let (lines, mates) = check_endings(12);
    assert!(lines > 500 && mates > 50, "{lines} lines, {mates} mates");
}

#[test]
#[ignore = "takes minutes"]
fn short_mates_are_real_and_lines_legal_at_length() {
    let (lines, mates) = check_endings(1300);
    println!("{lines} legal lines, {mates} real mates");
    assert!(lines >= 100_000 && mates >= 5000);
}

fn best_lines(sfen: &str, limits: &Limits) -> (Game, Vec<Line<Turn>>) {
    let game = sfen.parse().unwrap();
    let report = Engine::new(4)
        .unwrap()
        .search(&game, limits, &Control::new(), |_| {});
    (game, report.lines)
}

fn turn(text: &str) -> Turn {
    text.parse::<tsurara_engine::UsiTurn>().unwrap().turn
}

#[test]
fn a_freeze_of_the_mating_kind_saves_the_game() {
    let sfen = "l4SB1l/4+B2Gk/1pn1p4/p2p3pp/9/1PPn5/PSNPP3P/2G4r1/L1KS1r2L w G2Pgsn4p 104 z1Z0";
    let (game, lines) = best_lines(sfen, &Limits::nodes(200_000));
    assert_eq!(lines[0].moves[0], turn("1b1czG"));
    assert!(score::is_win(lines[0].score), "{lines:?}");
    let mut referee = Referee::new();
    assert!(referee.confirms(&game, turn("1b1c"), -2));
    assert!(!referee.confirms(&game, turn("1b1czG"), -2));
}

#[test]
fn a_mate_that_a_freeze_refutes_is_not_claimed() {
    let sfen = "ln5nl/kp+P6/p2gsp2p/1P1pp4/1N7/6P2/P+s3P1PP/3BP1R2/L2rSKGNL b BG4Pgs 91 z1Z0";
    let (mut game, lines) = best_lines(sfen, &Limits::depth(5));
    assert!(lines[0].score < score::win_in(3), "{lines:?}");
    assert!(!Referee::new().wins(&mut game, 3));
}

#[test]
fn a_line_never_moves_the_kind_that_it_froze() {
    let sfen = "1n2g1gnl/l6k1/p1pp+Np+Bp1/6S1p/1N1s1r3/2P3P2/PP1P3PP/3S5/L1GKSG2L w 4Prbp 64 z1Z1";
    let (game, lines) = best_lines(sfen, &Limits::depth(3).with_multipv(3));
    assert_eq!(lines.len(), 3);
    lines.iter().for_each(|line| assert_legal(&game, line));
}

#[test]
fn a_declined_promotion_can_be_the_only_defence() {
    // The tokin is frozen. If the pawn promotes, the next freeze leaves no move.
    let game = "k8/9/9/4P4/8+P/9/9/9/9 w - 1 z2Z0".parse().unwrap();
    let mut only = Restrictions::default();
    only.only = vec![turn("9a9bzP+")];
    let report = Engine::new(1).unwrap().search_restricted(
        &game,
        &only,
        &Limits::depth(12),
        &Control::new(),
        |_| {},
    );
    assert_eq!(report.lines[0].moves[1], turn("5d5c"));
    assert!(report.score() < Some(score::win_in(3)));
}
