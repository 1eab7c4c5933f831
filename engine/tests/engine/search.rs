use proptest::proptest;
use tsurara_engine::search::{Control, Limits, Report, score};
use tsurara_engine::{Engine, Game, Restrictions, Skill, Turn, UsiTurn};

use crate::properties::{config, games};

fn search(game: &Game, limits: &Limits) -> Report<Turn> {
    Engine::new(4)
        .unwrap()
        .search(game, limits, &Control::new(), |_| {})
}

fn turn(text: &str) -> Turn {
    text.parse::<UsiTurn>().unwrap().turn
}

fn replay(game: &Game, turns: &[Turn]) -> Game {
    let mut game = game.clone();
    for &turn in turns {
        game.try_play(turn)
            .unwrap_or_else(|error| panic!("{game} {turn}: {error}"));
    }
    game
}

/// Searches until a mate within `plies` shows, and checks its line by replay.
fn assert_mates(game: &Game, plies: usize) {
    let control = Control::new();
    let report =
        Engine::new(16)
            .unwrap()
            .search(game, &Limits::nodes(20_000_000), &control, |report| {
                if report.score() >= Some(score::win_in(plies)) {
                    control.stop();
                }
            });
    let line = &report.lines[0];
    assert!(line.score >= score::win_in(plies), "{game}: {line:?}");
    assert_eq!(
        score::mate_plies(line.score),
        Some(line.moves.len() as i32),
        "{game}: {line:?}"
    );
    let winner = replay(game, &line.moves)
        .outcome()
        .and_then(|outcome| outcome.winner());
    assert_eq!(
        winner,
        Some(game.position().side_to_move()),
        "{game}: {line:?}"
    );
}

#[test]
fn a_run_of_tight_checks_is_seen_beyond_the_depth() {
    // With its bishop dropped, gote has nothing to put in the way of three checks.
    let start =
        "sfen lnsg1gsnl/3k1r3/pp1ppp1pp/2p3p2/9/2P4P1/PP1PPPP1P/1SK4R1/LN1GG1SNL w Bb 12 z3Z3";
    let mut restrictions = Restrictions::default();
    restrictions.only = vec![turn("B*3c")];
    let report = Engine::new(4).unwrap().search_restricted(
        &start.parse().unwrap(),
        &restrictions,
        &Limits::depth(4),
        &Control::new(),
        |_| {},
    );
    assert_eq!(report.score(), Some(score::loss_in(6)));
}

#[test]
fn every_listed_freeze_mate_is_found() {
    let mut solved = 0;
    for row in include_str!("../data/freeze-mates.tsv").lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        if let Ok(plies) = fields[1].parse() {
            assert_mates(&fields[0].parse().unwrap(), plies);
            solved += 1;
        }
    }
    assert_eq!(solved, 90);
}

#[test]
fn a_freeze_can_be_right_only_for_denying_one() {
    let game = "lnsgkgsnl/3r5/ppp1ppbpp/6p2/7P1/6P1P/PPPSPPN2/1B3S1R1/LN1GKG2L w Pp 16 z2Z3"
        .parse()
        .unwrap();
    assert_mates(&game, 3);
    let score_of = |text| {
        let mut restrictions = Restrictions::default();
        restrictions.only = vec![turn(text)];
        let report = Engine::new(4).unwrap().search_restricted(
            &game,
            &restrictions,
            &Limits::depth(4),
            &Control::new(),
            |_| {},
        );
        assert_eq!(report.best_move(), Some(turn(text)));
        report.score().unwrap()
    };
    assert_eq!(score_of("6b6g+zL"), score::win_in(3));
    assert!(score_of("6b6g+") < score::win_in(3));
}

#[test]
fn a_mate_on_a_repeated_board_is_a_mate_until_the_fourth_time() {
    let start = "8k/9/6G2/9/9/9/9/9/K5R2 b - 1 z0Z1 moves 3i1i 1a2a 1i2i 2a1a";
    let mut only = Restrictions::default();
    only.only = vec![turn("2i1izK")];
    let score_after = |moves: &str| {
        let game = format!("{start}{moves}").parse().unwrap();
        Engine::new(1)
            .unwrap()
            .search_restricted(&game, &only, &Limits::depth(3), &Control::new(), |_| {})
            .score()
            .unwrap()
    };
    assert_mates(&start.parse().unwrap(), 1);
    assert_eq!(score_after(""), score::win_in(1));
    assert_eq!(score_after(" 2i1i 1a2a 1i2i 2a1a"), score::win_in(1));
    assert!(score_after(&" 2i1i 1a2a 1i2i 2a1a".repeat(2)) < -20_000);
}

#[test]
fn a_quiet_freeze_wins_against_a_bare_king() {
    assert_mates(&"4k4/9/9/9/9/9/9/9/4K4 b - 1 z0Z1".parse().unwrap(), 1);
}

#[test]
fn a_pawn_drop_mate_can_be_ruled_out() {
    let game = "7nk/9/7+P1/p8/9/9/9/9/K8 b P 1 z0Z1".parse().unwrap();
    let drops = |restrictions: &Restrictions| {
        let limits = Limits::depth(2).with_multipv(500);
        let report = Engine::new(1).unwrap().search_restricted(
            &game,
            restrictions,
            &limits,
            &Control::new(),
            |_| {},
        );
        report
            .lines
            .iter()
            .filter(|line| line.moves[0].mv == turn("P*1b").mv)
            .map(|line| line.score)
            .collect::<Vec<_>>()
    };
    let mut restrictions = Restrictions::default();
    assert_eq!(drops(&restrictions), [score::win_in(1)]);
    restrictions.no_pawn_drop_mate = true;
    assert_eq!(drops(&restrictions), []);
}

#[test]
fn the_search_steers_for_a_declaration() {
    let game = "4K4/GGGGSSS2/RB7/9/9/9/9/p8/4k4 b S10P 1".parse().unwrap();
    assert_eq!(
        search(&game, &Limits::depth(5)).score(),
        Some(score::win_in(3))
    );
}

#[test]
fn clearing_makes_a_search_repeatable() {
    let game = "startpos z3Z3 moves 7g7f 3c3d".parse().unwrap();
    let mut engine = Engine::new(1).unwrap();
    let mut run = || {
        let report = engine.search(&game, &Limits::nodes(30_000), &Control::new(), |_| {});
        engine.clear();
        (report.nodes, report.lines)
    };
    let first = run();
    assert_eq!(run(), first);
    assert!((30_000..30_100).contains(&first.0));
}

#[test]
fn a_low_level_searches_little() {
    let mut engine = Engine::new(1).unwrap();
    engine.set_skill(Skill::new(3).unwrap());
    let report = engine.search(
        &"startpos".parse().unwrap(),
        &Limits::default(),
        &Control::new(),
        |_| {},
    );
    assert!(report.nodes < 1000 && report.best_move().is_some());
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn every_line_is_legal_distinct_and_in_order(game in games(80), threads in 1..3_usize, multipv in 1..4_usize) {
        let mut engine = Engine::new(1).unwrap();
        engine.set_threads(threads);
        let check = |report: &Report<Turn>| {
            for (index, line) in report.lines.iter().enumerate() {
                replay(&game, &line.moves);
                assert!(report.lines[..index].iter().all(|other| other.moves[0] != line.moves[0]));
            }
        };
        let report = engine.search(&game, &Limits::nodes(12_000).with_multipv(multipv), &Control::new(), |report| {
            check(report);
            assert!(report.lines.is_sorted_by_key(|line| -line.score));
        });
        check(&report);
        assert_eq!(report.best_move().is_some(), game.position().has_legal_turn());
    }
}

#[test]
fn a_promotion_is_not_declined_for_nothing() {
    let mut promotions = 0;
    for start in [
        "ln1gk1snl/3r2gb1/pppspp1pp/3p2p2/5S3/2P6/PPBPPPP1P/L1S4R1/1N1GKG1NL w P 26",
        "lns1kgsnl/1r7/p1p1pgbpp/3p2p2/1p3S3/2P4P1/PP1PP1P1P/1BK2R3/LNSG1G1NL w Pp 24",
        "ln7/1kg5l/ppp2pn2/3G1b1Pp/3P2p2/P1P4SP/1PN3P1L/1KSR5/L5bN1 w RS4P2gsp 90",
        "ln3g1nl/5rsk1/ppp1p1s1p/2P3p2/2g6/3p2R1S/PP1PP3P/1BS1GP3/LNK4NL w Bg4p 64",
    ] {
        let mut game: Game = start.parse().unwrap();
        let mut engine = Engine::new(4).unwrap();
        while game.outcome().is_none() {
            let report = engine.search(&game, &Limits::nodes(2000), &Control::new(), |_| {});
            let line = &report.lines[0];
            if line.score.abs() > 2000 {
                break;
            }
            let best = line.moves[0];
            assert_eq!(game.position().declined_promotion(best.mv), None, "{game}");
            promotions += u32::from(best.mv.promotes());
            game.try_play(best).unwrap();
        }
    }
    assert!(promotions >= 10, "{promotions}");
}

#[test]
fn a_promotion_is_declined_to_make_a_pawn_drop_legal() {
    let game: Game = "5GR1S/8k/5p3/6l1l/9/9/9/9/K8 b P 1".parse().unwrap();
    let report = search(&game, &Limits::nodes(100_000));
    assert_eq!(report.score(), Some(score::win_in(5)));
    assert_eq!(report.lines[0].moves[0], turn("3a3b"));
}
