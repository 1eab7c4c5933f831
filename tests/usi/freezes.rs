use crate::session::{GOLD_DROP, Session, count};

#[test]
fn suffixes_go_only_to_a_client_that_has_used_the_extension() {
    let mut session = Session::new();
    assert!(!session.best(GOLD_DROP, "depth 2").contains('z'));
    assert!(
        session
            .best(&format!("{GOLD_DROP} z0Z1"), "depth 2")
            .ends_with("zK")
    );
    assert!(!session.best(GOLD_DROP, "depth 2").contains('z'));
    session.send("FREEZENUM\nusinewgame");
    assert!(session.best(GOLD_DROP, "depth 2").ends_with("zK"));
}

#[test]
fn missing_counts_come_from_freezenum_then_the_options_then_the_moves() {
    let mut session = Session::new();
    let played = "startpos moves 7g7fzG";
    assert!(session.sfen(played).ends_with("w - 2 zG z3Z2"));
    session.send("setoption name SenteFreezes value 5");
    assert!(session.sfen(played).ends_with("zG z0Z4"));
    session.send("FREEZENUM z7Z8");
    assert!(session.sfen(played).ends_with("zG z7Z7"));
    assert!(session.sfen(&format!("{played} z1Z1")).ends_with("zG z1Z1"));
}

#[test]
fn each_level_obeys_and_plays_what_it_says() {
    // Sente's only sensible move is to take the rook with the gold, which is frozen.
    let frozen = "sfen 4k4/4g4/9/9/9/9/r8/4G4/4K4 w 2g 1 z1Z0 moves 9g5gzG";
    for (level, plays, reply) in [
        ("OK", true, "obeys"),
        ("ALLOW_FREEZE", false, "obeys"),
        ("CAN_FREEZE", true, "refuses"),
        ("IGNORE", false, "disregards"),
        ("NONE", false, "refuses"),
    ] {
        let mut session = Session::with_arguments(&["--freeze-level", level]);
        assert_eq!(count(&session.ask("usi"), &format!("FREEZE {level}")), 1);
        assert_eq!(
            session
                .best(&format!("{GOLD_DROP} z3Z3"), "depth 2")
                .contains('z'),
            plays,
            "{level}"
        );
        let lines = session.go(frozen, "depth 2 searchmoves 5h5g");
        let seen = match lines.last().unwrap().split(' ').nth(1).unwrap() {
            "resign" if count(&lines, "does not accept") == 1 => "refuses",
            "5h5g" => "disregards",
            _ if count(&lines, "the gold is frozen") == 1 => "obeys",
            other => other,
        };
        assert_eq!(seen, reply, "{level}");
    }
}

#[test]
fn a_changed_level_is_announced_again_once() {
    let mut session = Session::new();
    assert_eq!(
        session.ask("setoption name FreezeLevel value CAN_FREEZE"),
        ["FREEZE CAN_FREEZE"]
    );
    assert_eq!(session.ask(""), [""; 0]);
    // Its own earlier freeze is no error.
    assert_ne!(
        session.best("startpos moves 7g7fzG 3c3d z3Z2", "depth 1"),
        "resign"
    );
}

#[test]
fn a_mate_in_one_is_not_announced_where_its_kind_can_be_frozen() {
    let mut session = Session::new();
    let saved =
        "sfen l4SB1l/4+B2Gk/1pn1p4/p2p3pp/9/1PPn5/PSNPP3P/2G4r1/L1KS1r2L w G2Pgsn4p 104 z1Z0";
    assert_eq!(session.best(saved, "depth 5"), "1b1czG");
    let refuted =
        "sfen ln5nl/kp+P6/p2gsp2p/1P1pp4/1N7/6P2/P+s3P1PP/3BP1R2/L2rSKGNL b BG4Pgs 91 z1Z0";
    assert_eq!(count(&session.go(refuted, "depth 5"), " mate 3 "), 0);
    // The false mate need not be the best move, so its line is asked for.
    let lines = session.go(refuted, "depth 5 searchmoves B*8c");
    assert_ne!(count(&lines, " pv B*8c 8b8czG "), 0);
    assert_eq!(count(&lines, " mate 3 "), 0);
}
