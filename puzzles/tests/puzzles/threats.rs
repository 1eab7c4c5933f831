//! Threats of mate and brinkmates, against plain enumeration.

use tsurara_engine::{Game, Position};
use tsurara_puzzles::{Goal, Query, Solver, Threat, Verdict};

use crate::common::{assert_mates, game, mate, random_positions};

/// From a game of the 氷王戦: `6b6g+` is brinkmate with any freeze, and not without one.
const TOURNAMENT: &str =
    "lnsgkgsnl/3r5/ppp1ppbpp/6p2/7P1/6P1P/PPPSPPN2/1B3S1R1/LN1GKG2L w Pp 16 z2Z3";

fn query() -> Query {
    Query::default().with_nodes(2_000_000)
}

#[test]
fn a_threat_says_whether_it_needs_a_freeze() {
    let mut solver = Solver::new(16);
    let mut threat = |text| match solver.threat(&game(text), &query()) {
        Threat::Mate {
            start,
            mate,
            needs_freeze,
        } => {
            assert_mates(&Game::new(*start), &mate.line);
            Some(needs_freeze)
        }
        Threat::None => None,
        Threat::Unknown => panic!("{text}"),
    };
    assert_eq!(threat("4k4/9/4P4/9/9/9/9/9/4K4 w G 1 z0Z1"), Some(false));
    assert_eq!(threat("4k4/9/9/9/9/9/9/9/4K4 w G 1 z0Z1"), Some(true));
    assert_eq!(threat("4k4/9/9/9/9/9/9/9/4K4 w G 1 z1Z0"), None);
    // A check is no threat.
    assert_eq!(threat("4k4/4P4/4G4/9/9/9/9/9/4K4 w G 1"), None);
}

#[test]
fn a_freeze_makes_a_brinkmate_by_denying_the_defender_one() {
    let mut solver = Solver::new(16);
    let mut after =
        |turn| solver.is_brinkmate(&game(&format!("{TOURNAMENT} moves {turn}")), &query());
    assert_eq!(
        (after("6b6g+zL"), after("6b6g+")),
        (Some(true), Some(false))
    );
}

#[test]
fn checks_delay_a_brinkmate_unless_they_lift_it() {
    let mut solver = Solver::new(16);
    let mut is_brinkmate = |ranks| {
        let text = format!("8k/6+P2/7G1/{ranks} w Gr 1");
        solver.is_brinkmate(&game(&text), &query())
    };
    // A rook that checks from 2e also takes the gold next; one that cannot is only taken itself.
    assert_eq!(is_brinkmate("9/K8/9/9/9/9"), Some(false));
    assert_eq!(is_brinkmate("9/9/9/9/PP7/K1G6"), Some(true));
}

/// Whether the side to move is threatened with mate and allows one after every turn.
fn is_lost(solver: &mut Solver, position: &Position) -> Option<bool> {
    let query = Query::default()
        .with_nodes(20_000)
        .with_goal(Goal::FirstProof);
    match solver.threat(&Game::new(position.clone()), &query) {
        Threat::None => return Some(false),
        Threat::Unknown => return None,
        Threat::Mate { .. } => {}
    }
    for turn in position.legal_turns() {
        let next = position.after_unchecked(turn);
        match solver.solve(&Game::new(next), &query).verdict {
            Verdict::Mate(_) => {}
            Verdict::NoMate => return Some(false),
            _ => return None,
        }
    }
    Some(true)
}

#[test]
fn brinkmates_in_one_agree_with_trying_every_turn() {
    let mut solver = Solver::new(1);
    let query = Query::default().with_nodes(30_000).with_max_plies(1);
    let (mut found, mut absent) = (0, 0);
    for position in random_positions(11).take(120) {
        let after = |turn| position.after_unchecked(turn);
        match solver
            .brinkmate(&Game::new(position.clone()), &query)
            .verdict
        {
            Verdict::Mate(mate) if !after(mate.line[0]).in_check() => {
                let lost = is_lost(&mut solver, &after(mate.line[0]));
                assert_ne!(lost, Some(false), "{position}");
                found += u32::from(lost.is_some());
            }
            Verdict::NoShortMate if absent < 15 => {
                for turn in position.legal_turns() {
                    assert_ne!(
                        is_lost(&mut solver, &after(turn)),
                        Some(true),
                        "{position} {turn}"
                    );
                }
                absent += 1;
            }
            _ => {}
        }
    }
    assert!(found > 5 && absent > 10, "{found} found, {absent} absent");
}

#[test]
fn a_longer_brinkmate_ends_in_one() {
    let mut solver = Solver::new(16);
    let query = Query::default().with_nodes(50_000).with_max_plies(3);
    let longer = random_positions(12).find_map(|position| {
        let game = Game::new(position);
        let verdict = solver.brinkmate(&game, &query).verdict;
        let line = matches!(verdict, Verdict::Mate(_)).then(|| mate(verdict).line)?;
        let mut end = game.position().clone();
        line.iter()
            .for_each(|&turn| _ = end.try_play(turn).unwrap());
        (line.len() == 3 && !end.in_check()).then_some(end)
    });
    assert_eq!(is_lost(&mut solver, &longer.unwrap()), Some(true));
}
