use tsurara_engine::{Color, Freezes, Game, GameText, Kind, Outcome, Piece, Position, Square};

fn game(text: &str) -> Game {
    text.parse()
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn assert_refused(cases: &[(&str, &str)]) {
    for (text, cause) in cases {
        let error = text.parse::<Game>().expect_err(text).to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn illegal_turns_name_their_cause() {
    assert_refused(&[
        ("startpos moves 5e5d", "no piece on 5e"),
        ("startpos moves 7g7e", "pawn cannot reach 7e"),
        ("startpos moves 7g7f+", "cannot promote"),
        ("startpos moves 2h2g", "2g is occupied"),
        ("startpos moves P*5e", "no pawn in hand"),
        ("startpos moves K*5e", "not a move"),
        ("startpos moves 7g7fzGzS", "not a move"),
        ("startpos moves 7g7fzG+", "not a move"),
        (
            "4k4/9/9/9/9/9/4P4/9/4K4 b NP 1 moves P*5e",
            "file 5 already",
        ),
        (
            "4k4/9/9/9/9/9/4P4/9/4K4 b NP 1 moves N*1b",
            "could never move",
        ),
        (
            "startpos moves 7g7fzP 3c3d",
            "move 2 (3c3d) is illegal: the pawn is frozen",
        ),
        (
            "4k4/9/9/9/9/9/9/9/4K4 b G 1 zG moves G*5e",
            "the gold is frozen",
        ),
        (
            "startpos moves 7g7fzG 3c3dzG",
            "a frozen player cannot freeze",
        ),
        (
            "startpos moves 1g1fzG 1c1d 2g2fzG 2c2d 3g3fzG 3c3d 4g4fzG",
            "sente has no freeze left",
        ),
        ("startpos moves 7g7fzG 3c3dZS", "untrue"),
        (
            "4k4/4r4/9/9/9/9/9/4G4/4K4 b - 1 z3Z3 moves 5h4hzR",
            "leaves the king in check",
        ),
        ("7nk/9/7G1/9/9/9/9/9/K8 b P 1 z3Z3 moves P*1b", "pawn drop"),
    ]);
}

#[test]
fn impossible_positions_name_their_cause() {
    assert_refused(&[
        ("", "lacks its board"),
        ("sfen 9/9/9 b - 1", "9 ranks"),
        ("4k5/9/9/9/9/9/9/9/4K4 b - 1", "rank 1"),
        ("4k4/9/9/9/9/9/9/9/4+K4 b - 1", "bad piece"),
        ("4k4/9/9/9/9/9/9/9/4K4 x - 1", "side to move"),
        ("4k4/9/9/9/9/9/9/9/4K4 b 2 1", "bad hands"),
        ("4k4/9/9/9/9/9/9/9/4K4 b 19P 1", "19 pawns"),
        ("4k4/9/9/9/9/9/9/9/3KK4 b - 1", "more than one king"),
        ("P3k4/9/9/9/9/9/9/9/4K4 b - 1", "could never move"),
        (
            "4k4/9/P8/P8/9/9/9/9/4K4 b - 1",
            "two unpromoted pawns on file 9",
        ),
        ("4k4/4G4/9/9/9/9/9/9/4K4 b - 1", "gote is in check"),
        ("4k4/3GGG3/9/9/9/9/9/9/4K4 w - 1", "more than two"),
        ("startpos z3", "bad freeze counts"),
        ("startpos z100Z3", "from 0 to 99"),
        ("startpos zG zS", "bad freeze word"),
        ("startpos 7g7f", "unexpected word"),
        ("startpos z3Z3 moves 7g7fzG z3Z3", "work out as z3Z2"),
        ("startpos moves 7g7fzG z0Z99", "more than 99"),
    ]);
}

#[test]
fn counts_are_read_by_their_place() {
    let start = |text: &str, default| {
        text.parse::<GameText>()
            .unwrap()
            .to_game(default)
            .unwrap()
            .start()
            .freezes()
            .to_string()
    };
    let five = Some(Freezes { sente: 5, gote: 5 });
    assert_eq!(start("startpos moves 7g7f 3c3dzB z2Z1", five), "z3Z1");
    assert_eq!(start("startpos z2Z1 moves 7g7f 3c3dzB", five), "z2Z1");
    assert_eq!(start("startpos z2Z1 moves 7g7f 3c3dzB z1Z1", five), "z2Z1");
    assert_eq!(start("startpos moves 7g7f 3c3dzB", five), "z5Z5");
    assert_eq!(start("startpos moves 7g7f 3c3dzB", None), "z3Z3");
    assert_eq!(start("startpos moves 7g7f", None), "z0Z0");
}

#[test]
fn remarks_are_read_and_never_written() {
    let read = game("startpos ZG z3Z3 moves 7g7fz+B 3c3dZB+");
    assert_eq!(read.to_string(), "startpos z3Z3 moves 7g7fzB+ 3c3d");
    assert_eq!(
        game("startpos z0Z1 moves 7g7fzG").to_usi_for_engine(),
        "startpos moves 7g7fzG z0Z0"
    );
    assert_eq!(
        game("startpos moves 7g7f").to_usi_for_engine(),
        "startpos moves 7g7f"
    );
}

#[test]
fn the_five_gold_movers_freeze_apart() {
    let position: Position = "4k4/9/9/9/G1+P1+L1+N1+S/9/9/9/4K4 b - 1".parse().unwrap();
    for kind in [
        Kind::Gold,
        Kind::ProPawn,
        Kind::ProLance,
        Kind::ProKnight,
        Kind::ProSilver,
    ] {
        let movable = position.clone().with_frozen(Some(kind)).movable_kinds();
        assert!(!movable.has(kind));
        assert_eq!(movable.count(), 5);
    }
}

#[test]
fn a_freeze_can_win_with_a_pawn_drop_or_without_check() {
    let winner = Color::Sente;
    assert_eq!(
        game("7nk/9/7G1/9/9/9/9/9/K8 b P 1 z3Z3 moves P*1bzR").outcome(),
        Some(Outcome::Checkmate { winner })
    );
    assert_eq!(
        game("4k4/9/9/9/9/9/9/9/4K4 b - 1 z0Z1 moves 5i5hzK").outcome(),
        Some(Outcome::NoMove { winner })
    );
}

#[test]
fn the_fourth_occurrence_draws_whatever_was_frozen() {
    let mut played = game(&format!(
        "startpos z3Z3 moves 5i5hzG 5a5b 5h5i 5b5azR{}",
        " 5i5h 5a5b 5h5i 5b5a".repeat(2)
    ));
    assert_eq!(played.outcome(), Some(Outcome::Repetition));
    played.undo();
    assert_eq!(played.outcome(), None);
}

#[test]
fn perpetual_check_loses_even_when_the_last_check_mates() {
    let lost = Some(Outcome::PerpetualCheck {
        winner: Color::Gote,
    });
    let cycles = " 1a2a 1i2i 2a1a 2i1i".repeat(3);
    assert_eq!(
        game(&format!(
            "8k/9/6G2/9/9/9/9/9/K5R2 b - 1 z0Z1 moves 3i1i{cycles}zK"
        ))
        .outcome(),
        lost
    );
    // Here the checked side's move completes the repetition.
    let cycles = " 2i1i 1a2a 1i2i 2a1a".repeat(3);
    assert_eq!(
        game(&format!("8k/9/6G2/9/9/9/9/9/K6R1 b - 1 moves{cycles}")).outcome(),
        lost
    );
    // One quiet move in the first cycle makes it a draw.
    let cycles = " 2i1i 1a2a 1i2i 2a1a".repeat(2);
    let mixed = format!("8k/9/6G2/9/9/9/9/9/K6R1 b - 1 moves 9i9h 1a1b 9h9i 1b1a{cycles}");
    assert_eq!(game(&mixed).outcome(), Some(Outcome::Repetition));
}

#[test]
fn declaration_needs_points_pieces_and_no_check() {
    for (sfen, expected) in [
        ("4K4/GGGGSSSS1/RB7/9/9/9/9/9/4k4 b 10P 1", true),
        ("4K4/GGGGSSSS1/RB7/9/9/9/9/9/4k4 b 10P 1 zK z1Z1", true),
        ("4K4/GGGGSSSS1/RB7/9/9/9/9/9/4k4 b 9P 1", false),
        ("4K4/GGGGSSS2/RB7/9/9/9/9/9/4k4 b 18P 1", false),
        ("4K3r/GGGGSSSS1/RB7/9/9/9/9/9/4k4 b 10P 1", false),
        ("9/GGGGSSSS1/RB7/4K4/9/9/9/9/4k4 b 18P 1", false),
        ("4K4/9/9/9/9/9/rb7/ggggssss1/4k4 w 9p 1", true),
        ("4K4/9/9/9/9/9/rb7/ggggssss1/4k4 w 8p 1", false),
    ] {
        assert_eq!(
            sfen.parse::<Position>().unwrap().can_declare_win(),
            expected,
            "{sfen}"
        );
    }
}

#[test]
fn an_irregular_position_plays_by_the_rules() {
    let mut setup = "4k4/9/9/9/9/9/9/9/4K4 b Pp 1"
        .parse::<Position>()
        .unwrap()
        .to_setup();
    for (color, file, rank) in [
        (Color::Gote, 2, 9),
        (Color::Sente, 7, 1),
        (Color::Sente, 8, 5),
        (Color::Sente, 8, 7),
    ] {
        setup.board[Square::new(file, rank).unwrap().index()] = Some(Piece::new(color, Kind::Pawn));
    }
    for side in Color::ALL {
        setup.side_to_move = side;
        assert!(Position::from_setup(&setup).is_err());
        let (mut turns, mut expected) = (
            Position::from_irregular_setup(&setup)
                .unwrap()
                .legal_turns(),
            crate::naive::legal_turns(&setup),
        );
        turns.sort();
        expected.sort();
        assert_eq!(turns, expected);
    }
}
