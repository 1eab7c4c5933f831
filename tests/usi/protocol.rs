use std::time::Duration;

use tsurara_engine::Game;

use crate::session::{GOLD_DROP, Session, count};

#[test]
fn the_greeting_has_the_freeze_line_among_its_options() {
    let lines = Session::new().ask("usi");
    assert!(lines[0].starts_with("id name Tsurara"));
    assert_eq!(lines[lines.len() - 2..], ["FREEZE OK", "usiok"]);
    assert_eq!(count(&lines, "option name MultiPV type spin"), 1);
}

#[test]
fn every_declared_default_is_accepted() {
    let mut session = Session::new();
    for line in session
        .ask("usi")
        .iter()
        .filter(|line| line.starts_with("option"))
    {
        let words: Vec<_> = line.split(' ').collect();
        assert_eq!(
            session.ask(format!("setoption name {} value {}", words[2], words[6])),
            [""; 0]
        );
    }
}

#[test]
fn every_form_of_go_gets_a_legal_move_that_the_last_line_begins_with() {
    let mut session = Session::new();
    for limits in [
        "depth 3",
        "depth 0",
        "nodes 1",
        "movetime 20",
        "btime 0 wtime 0 byoyomi 60",
        "winc 50 wtime 100 binc 50 btime 0",
        "wtime 500 btime 500",
        "byoyomi 30",
        "btime 0 wtime 0",
        "btime -5 wtime -5 byoyomi 10",
        "btime 99999999999999999999 wtime 1 depth 2",
    ] {
        for position in ["startpos", "startpos z3Z3 moves 7g7f"] {
            let lines = session.go(position, limits);
            let [.., info, answer] = &lines[..] else {
                panic!("{limits}: {lines:?}")
            };
            let (best, line) = (
                answer.split(' ').nth(1).unwrap(),
                info.split_once(" pv ").unwrap().1,
            );
            assert_eq!(line.split(' ').next(), Some(best));
            let moves = if position.contains("moves") {
                ""
            } else {
                "moves"
            };
            format!("{position} {moves} {line}")
                .parse::<Game>()
                .unwrap();
        }
    }
}

#[test]
fn endless_searches_wait_even_with_a_mate_or_no_move() {
    let mut session = Session::new();
    let mated = format!("{GOLD_DROP} z0Z1 moves G*5bzK");
    for position in [&format!("{GOLD_DROP} z0Z1"), &mated] {
        for (limits, release) in [
            ("infinite", "stop"),
            ("ponder btime 0 wtime 0 byoyomi 10", "ponderhit"),
            ("ponder depth 1", "gameover lose"),
        ] {
            session.send(format!("position {position}\ngo {limits}"));
            std::thread::sleep(Duration::from_millis(80));
            assert_eq!(count(&session.ask(""), "bestmove"), 0, "{limits}");
            session.send(release);
            let answer = session.until("bestmove").pop().unwrap();
            assert_eq!(answer == "bestmove resign", *position == mated, "{answer}");
        }
    }
}

#[test]
fn ponderhit_may_bring_the_clocks() {
    let mut session = Session::new();
    session.send("position startpos\ngo ponder btime 90000000 wtime 90000000\nponderhit btime 0 wtime 0 byoyomi 60");
    assert_ne!(session.until("bestmove").pop().unwrap(), "bestmove resign");
}

#[test]
fn each_go_gets_one_answer_however_fast_the_commands_come() {
    let mut session = Session::new();
    session.send("setoption name Threads value 2\nstop\nponderhit");
    session.send(
        "position startpos\ngo infinite\nstop\ngameover win\nusinewgame\ngo ponder\ngo depth 1\n"
            .repeat(10)
            + "go infinite",
    );
    assert_eq!(count(&session.finish(), "bestmove"), 31);
}

#[test]
fn multipv_and_searchmoves_choose_the_lines() {
    let mut session = Session::new();
    session.send("setoption name MultiPV value 5");
    let lines = session.go("startpos z3Z3", "searchmoves 1g1f 9g9fzR 1g1f depth 3");
    assert!(count(&lines, "multipv 2") > 0 && count(&lines, "multipv 3") == 0);
    assert_eq!(
        count(&lines, " pv 1g1f") + count(&lines, " pv 9g9fzR"),
        lines.len() - 1
    );
    assert!(lines[lines.len() - 2].contains("multipv 1"));
}

#[test]
fn mates_are_counted_in_plies_and_a_declaration_is_claimed() {
    let mut session = Session::new();
    assert!(
        count(
            &session.go("sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1", "depth 3"),
            "score mate 1 "
        ) > 0
    );
    assert!(
        count(
            &session.go("sfen 8k/9/7PP/9/9/9/9/9/4K4 w 2G 1", "depth 5"),
            "score mate -2 "
        ) > 0
    );
    assert_eq!(
        session.best("sfen 4K4/GGGGSSSS1/RB7/9/9/9/9/9/4k4 b 10P 1", "depth 1"),
        "win"
    );
}

#[test]
fn a_game_of_ten_thousand_plies_is_searched() {
    let position = format!("startpos z3Z3 moves{}", " 5i5h 5a5b 5h5i 5b5a".repeat(2500));
    let best = Session::new().best(&position, "nodes 20000");
    assert_eq!(
        format!("{position} {best}")
            .parse::<Game>()
            .unwrap()
            .turns()
            .len(),
        10_001
    );
}
