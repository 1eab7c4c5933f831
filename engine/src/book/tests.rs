use std::collections::{BTreeMap, HashSet};

use super::{Book, HEADER};
use crate::Game;

const START: &str = "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";

fn book(moves: &str) -> Book {
    Book::from_text(format!("{HEADER}\n{START}\n{moves}")).unwrap()
}

fn picks(book: &Book, game: &str) -> String {
    let (game, mut counts) = (game.parse().unwrap(), BTreeMap::new());
    for chosen in (0..12).filter_map(|random| book.choose(&game, random)) {
        *counts.entry(chosen.turn.to_string()).or_insert(0) += 1;
    }
    format!("{counts:?}")
}

#[test]
fn a_book_is_read_as_people_save_it() {
    let lines = [
        "\u{feff}#YANEURAOU-DB2016 1.00",
        "# NOE:1",
        "// 前書き",
        START,
        "#局面",
        "",
        "7g7f\tnone  none none ",
        "2g2f 8c8d +42 20 123 ibisha",
        "#popular",
        "resign none 0 0 0",
        "5g5f # later",
        "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 5",
        "2g2f 3c3d 7 19 200",
        "6g6f 1a1i 99999 3",
    ];
    for ending in ["\n", "\r\n", "\r"] {
        let book = Book::from_text(lines.join(ending)).unwrap();
        assert_eq!(book.positions(), 1);
        assert_eq!(book.bad_lines(), []);
        let moves = book.moves(&"startpos".parse().unwrap());
        let seen: Vec<_> = (moves[..2].iter())
            .map(|known| (known.turn, known.reply, known.score, known.count))
            .collect();
        assert_eq!(
            format!("{seen:?}"),
            "[(6g6f, None, Some(31999), None), (2g2f, Some(8c8d), Some(42), Some(200))]"
        );
        assert_eq!(moves[1].comments, ["ibisha", "#popular"]);
    }
}

#[test]
fn a_fault_has_its_line_and_cause() {
    let after_start = |line| format!("{HEADER}\r\n\r\n{START}\r\n{line}");
    for (text, expected) in [
        ("#YANEURAOU-DB2016 2.00".into(), "line 1: the book is in"),
        ("#\n7g7f none".into(), "line 2: expected a line that starts"),
        (after_start("7g7e none 0 0 0"), "line 4: 7g7e is illegal"),
        (after_start("7g7fzP none"), "line 4: 7g7fzP is illegal"),
        (after_start("7g7f 3c3"), "line 4: "),
        (after_start("7g7f none x"), "line 4: bad score \"x\""),
        (after_start("7g7f none 1 -1"), "line 4: bad depth"),
        (after_start("sfen 9/9 b -"), "line 4: \"9/9\" is neither"),
    ] {
        let error = Book::from_text(text).map_or_else(|it| it, |it| it.bad_lines()[0].clone());
        assert!(error.to_string().starts_with(expected), "{error}");
    }
}

#[test]
fn bad_lines_cost_only_themselves() {
    let broken = START.replace("sfen", "sfne");
    let book = book(&format!("7g7e\n2g2f\n{broken}\n5g5f\n{START}\n9g9f"));
    assert_eq!(picks(&book, "startpos"), r#"{"2g2f": 6, "9g9f": 6}"#);
    let lines: Vec<_> = book.bad_lines().iter().map(|bad| bad.line).collect();
    assert_eq!(lines, [3, 5]);
}

#[test]
fn empty_columns_are_told_from_padding() {
    for (line, meant) in [
        ("7g7f none   5", "7g7f none none none 5"),
        ("7g7f 3c3d  20 ", "7g7f 3c3d none 20"),
        ("7g7f 3c3d -8  3 a remark", "7g7f 3c3d -8 none 3"),
        ("7g7f  30 12 1", "7g7f none 30 12 1"),
        ("7g7f\t\t30\t\t1", "7g7f none 30 none 1"),
        ("7g7f  none  50", "7g7f none 50 none"),
        ("7g7f 3c3d  -50", "7g7f 3c3d -50 none"),
        ("7g7f 3c3d  50 20 1", "7g7f 3c3d 50 20 1"),
        ("7g7f   3c3d     50   20", "7g7f 3c3d 50 20"),
        ("7g7f    3c3d 50", "7g7f 3c3d 50 none"),
        ("7g7f        3c3d 50", "7g7f 3c3d 50 none"),
    ] {
        let moves = book(line).moves(&"startpos".parse().unwrap());
        assert_eq!(moves[0].to_string(), meant, "{line}");
    }
}

#[test]
fn an_unsearched_score_never_outranks_a_searched_one() {
    let book = book("7g7f none 0 0 500\n2g2f none -40 20 1");
    assert_eq!(picks(&book, "startpos"), r#"{"2g2f": 12}"#);
}

#[test]
fn the_choice_varies_among_the_best_by_their_counts() {
    let scored = book("7g7f none 50 9 3\n2g2f none 30 9 1\n9g9f none 0 9 99\n5g5f");
    assert_eq!(picks(&scored, "startpos"), r#"{"2g2f": 3, "7g7f": 9}"#);
    assert_eq!(picks(&scored, "startpos z3Z3"), "{}");
    assert_eq!(
        picks(&book("7g7f\n2g2f"), "startpos"),
        r#"{"2g2f": 6, "7g7f": 6}"#
    );
    assert_eq!(picks(&book("7g7f none -31990"), "startpos"), "{}");
}

#[test]
fn a_repetition_is_left_to_the_search() {
    let book = book("5i5h none 50\n7g7f none 0");
    assert_eq!(picks(&book, "startpos"), r#"{"5i5h": 12}"#);
    assert_eq!(picks(&book, "startpos moves 5i5h 5a5b 5h5i 5b5a"), "{}");
}

#[test]
fn a_position_is_found_with_its_colours_swapped() {
    let book = Book::from_text("sfen 4k4/9/9/9/9/9/9/1B7/4K4 b Gp 1 z1Z2\n8h3c+zG P*4b 5").unwrap();
    let moves = book.moves(&"4k4/7b1/9/9/9/9/9/9/4K4 w Pg 1 z2Z1".parse().unwrap());
    assert_eq!(
        format!("{:?}", (moves[0].turn, moves[0].reply, moves[0].score)),
        "(2b7g+zG, Some(P*6h), Some(5))"
    );
}

#[test]
fn the_built_in_book_is_one_graph_from_the_start() {
    let book = Book::built_in();
    let start: Game = "startpos z3Z3".parse().unwrap();
    let (mut seen, mut pending) = (HashSet::new(), vec![start.position().clone()]);
    while let Some(position) = pending.pop() {
        let moves = book.moves(&position);
        if !moves.is_empty() && seen.insert(position.key()) {
            pending.extend(
                moves
                    .iter()
                    .map(|known| position.after(known.turn).unwrap()),
            );
        }
    }
    assert!(seen.len() >= 5000);
    assert!(seen.len() >= book.positions());
    assert_eq!(book.bad_lines(), []);
}

#[test]
fn the_built_in_book_has_twenty_plies_of_best_play_after_the_usual_first_moves() {
    let book = Book::built_in();
    for first in ["7g7f", "2g2f", "5g5f"] {
        let game: Game = format!("startpos z3Z3 moves {first}").parse().unwrap();
        let line = std::iter::successors(Some(game), |game| {
            game.after(book.moves(game.position()).first()?.turn).ok()
        });
        assert_eq!(line.take(20).count(), 20, "{first}");
    }
}
