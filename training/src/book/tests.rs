use std::collections::HashSet;

use tsurara_engine::book::Book;
use tsurara_engine::{Freezes, Game, Outcome};
use tsurara_kifu::{Format, Record};
use tsurara_puzzles::{Goal, Query, Solver};

use super::{Error, Extent, Growth, Played, grow, merge, to_record, traps};

fn game(moves: &str) -> Game {
    format!("startpos z3Z3 moves {moves}").parse().unwrap()
}

fn book(entries: &[(&str, &str)]) -> Book {
    let block = |(path, moves): &(&str, &str)| format!("sfen {}\n{moves}\n", game(path).position());
    Book::from_text(entries.iter().map(block).collect::<String>()).unwrap()
}

fn scores(book: &Book, path: &str) -> String {
    let moves = book.moves(game(path).position());
    let pairs = moves
        .iter()
        .map(|known| format!("{} {}", known.turn, known.score.unwrap()));
    pairs.collect::<Vec<_>>().join(", ")
}

fn merged(books: &[Book]) -> Book {
    Book::from_text(merge(books)).unwrap()
}

/// Its first moves, and then what follows them.
fn transposing() -> [Book; 3] {
    let first = book(&[("", "7g7f none 1 9\n2g2f none 2 9\n9g9f none -70 9")]);
    let rest = book(&[
        ("7g7f", "3c3d none 55 9"),
        ("2g2f", "3c3d none 55 9\n8c8d none -20 9"),
        ("7g7f 3c3d", "2g2f none -55 9"),
        ("2g2f 3c3d", "7g7f none -55 9"),
        ("2g2f 3c3d 7g7f", "2b8h+zS none 55 9"),
    ]);
    let deeper = book(&[("2g2f 3c3d 7g7f", "2b8h+zS none -55 10\n#要注意")]);
    [first, rest, deeper]
}

#[test]
fn scores_are_backed_up_through_a_transposition() {
    let book = merged(&transposing());
    assert_eq!(scores(&book, ""), "7g7f 55, 2g2f 20, 9g9f -70");
    let reply = book.moves(game("").position())[1].reply;
    assert_eq!(reply.unwrap().to_string(), "8c8d");
}

#[test]
fn a_cycle_is_a_draw_unless_a_player_gains_by_leaving() {
    for (exit, expected) in [(-30, "5i5h 0, 7g7f -30"), (30, "5i5h 30, 7g7f 30")] {
        let root = format!("5i5h none 500 9\n7g7f none {exit} 9");
        let cycle = [
            ("", &root[..]),
            ("5i5h", "5a5b none 500 9\n3c3d none -90 9"),
            ("5i5h 5a5b", "5h5i none 500 9"),
            ("5i5h 5a5b 5h5i", "5b5a none 500 9"),
        ];
        let found = scores(&merged(&cycle.map(|entry| book(&[entry]))), "");
        let mut moves: Vec<_> = found.split(", ").collect();
        moves.sort_unstable();
        assert_eq!(moves.join(", "), expected);
    }
}

#[test]
fn a_mate_is_further_off_at_each_ply() {
    let line = [("", "7g7f"), ("7g7f", "3c3d none 31996")].map(|entry| book(&[entry]));
    assert_eq!(scores(&merged(&line), ""), "7g7f -31995");
}

#[test]
fn a_merge_takes_a_loss_as_proved_only_by_all_moves() {
    for after in [
        &[("7g7f", "1c1d none -31990 3 1")][..],
        &[
            ("7g7f", "1c1d none 0 30"),
            ("7g7f 1c1d", "2g2f none 31991 3"),
        ],
    ] {
        let entries = [("", "7g7f 3c3d 50 30 10")].iter().chain(after);
        let books: Vec<_> = entries.map(|&entry| book(&[entry])).collect();
        assert_eq!(scores(&merged(&books), ""), "7g7f 50");
    }
    let books = [
        "sfen 4k4/9/9/9/9/9/9/9/8K w - 1\n5a5b none 50 30\n",
        "sfen 9/4k4/9/9/9/9/9/9/8K b - 2\n1i1h none -31990 3\n1i2h none -31990 3\n1i2i none -31990 3\n",
    ];
    let text = merge(&books.map(|text| Book::from_text(text).unwrap()));
    assert!(text.contains(" 31989 30\n"), "{text}");
}

#[test]
fn a_merge_gives_a_deep_move_no_shallow_rival() {
    let shallow = || {
        book(&[
            ("", "1g1f none 300 2 1\n2g2f none 200 2\n9g9f none -80 2"),
            ("1g1f", "3c3d none -300 1"),
        ])
    };
    let deep = book(&[("", "7g7f 3c3d 50 30 10\n2g2f none 0 0 4")]);
    let both = merged(&[deep, shallow()]);
    let moves = both.moves(game("").position());
    let known = moves.iter().filter_map(|known| known.score);
    assert_eq!(Vec::from_iter(known), [50, -80]);
    let text = both.text().to_owned();
    assert!(text.contains("\n#1g1f none 300 2 1\n"), "{text}");
    assert_eq!(merge(&[both, shallow()]), text);
}

#[test]
fn a_merge_leaves_a_score_without_a_depth_alone() {
    let books = ["7g7f 3c3d 50 none 10", "7g7f none -200 1 1"].map(|it| book(&[("", it)]));
    assert_eq!(merge(&books), books[0].text());
}

#[test]
fn a_merge_keeps_the_deeper_search_and_every_comment() {
    let books = || {
        [
            book(&[("", "7g7f none 10 5 3\n#one\n2g2f none 0 20")]),
            book(&[("", "7g7f none 40 6 1\n#two\n2g2f none 90 19")]),
        ]
    };
    let text = merge(&books());
    assert!(
        text.ends_with("7g7f none 40 6 3\n#one\n#two\n2g2f none 0 20\n"),
        "{text}"
    );
    let [first, _] = books();
    assert_eq!(
        merge(&[Book::from_text(text.clone()).unwrap(), first]),
        text
    );
}

#[test]
fn no_shallower_or_unsearched_score_wins_a_merge() {
    let deep = || book(&[("", "7g7f none 50 30 2\n2g2f none 40")]);
    for after in ["3c3d none 300 8 1", "3c3d none 0 0 99", "3c3d none 300"] {
        let other = book(&[("", "7g7f none 0 0 1"), ("7g7f", after), ("2g2f", after)]);
        assert_eq!(scores(&merged(&[deep(), other]), ""), "7g7f 50, 2g2f 40");
    }
    let deeper = book(&[("7g7f", "3c3d none 300 35 1")]);
    assert!(merge(&[deep(), deeper]).contains("7g7f 3c3d -300 35 2\n"));
}

#[test]
fn a_merge_joins_a_position_with_its_twin() {
    let twin = tsurara_engine::book::twin(game("7g7f").position()).unwrap();
    let swapped = Book::from_text(format!("sfen {twin}\n7g7f none 5 9\n")).unwrap();
    let text = merge(&[swapped, book(&[("7g7f", "3c3d 2g2f 7 12\n8c8d none 1 12")])]);
    assert_eq!(
        text,
        format!("sfen {twin}\n7g7f 8c8d 7 12\n2g2f none 1 12\n")
    );
}

#[test]
fn growth_follows_played_lines_and_promotes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    let line = "7g7f 3c3d 1i1h 1a1b 9i9h 9a9b 1g1f 1c1d 9g9f 9c9d 2h3h 8b7b";
    let mut growth = Growth::new(game("7g7f 3c3d").position().clone());
    (growth.positions, growth.nodes, growth.played) = (330, 200, Played::new(30));
    let ordinary: Game = format!("startpos moves {line}").parse().unwrap();
    growth
        .played
        .add_lines(Record::from_game(&ordinary), Freezes::STANDARD);
    grow(&path, &growth, |_| ()).unwrap();
    let book = Book::from_text(std::fs::read_to_string(path).unwrap()).unwrap();
    let (before, last) = line.rsplit_once(' ').unwrap();
    assert!(scores(&book, before).contains(last));
    let first = scores(&book, "7g7f 3c3d");
    assert!(
        first.contains("8h2b+ ") && !first.contains("8h2b "),
        "{first}"
    );
}

#[test]
fn main_lines_grow_to_their_length_and_then_growth_ends() {
    const PLIES: usize = 9;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    let start: Game = "startpos z0Z0".parse().unwrap();
    let odd: Game = "startpos z0Z0 moves 1i1h".parse().unwrap();
    let mut growth = Growth::new(start.position().clone());
    (growth.positions, growth.nodes, growth.width) = (100, 300, 2);
    growth.played = Played::new(1);
    (growth.played).add_lines(Record::from_game(&odd), Freezes::NONE);
    // After the two best first moves and the played one.
    let lengths = || {
        let book = Book::from_text(std::fs::read_to_string(&path).unwrap()).unwrap();
        let best = book.moves(start.position());
        [best[0].turn, best[1].turn, odd.turns()[0]].map(|first| {
            let line = std::iter::successors(start.after(first).ok(), |game| {
                game.after(book.moves(game.position()).first()?.turn).ok()
            });
            line.take(PLIES).count()
        })
    };
    grow(&path, &growth, |_| ()).unwrap();
    assert!(lengths().iter().all(|&length| length < PLIES));

    (growth.positions, growth.main_lines) = (2000, Some(PLIES as u16));
    assert!(grow(&path, &growth, |_| ()).unwrap() < growth.positions);
    assert_eq!(lengths(), [PLIES; 3]);
}

#[test]
fn a_book_that_is_edited_while_it_grows_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut growth) = (
        folder.path().join("a.db"),
        Growth::new(game("").position().clone()),
    );
    (growth.positions, growth.nodes) = (2, 100);
    let ended = grow(&path, &growth, |_| std::fs::write(&path, "# mine").unwrap());
    assert!(matches!(ended, Err(Error::Edited(_))));
    assert_eq!(std::fs::read_to_string(path).unwrap(), "# mine");
}

#[test]
fn a_record_continues_each_position_once() {
    let (book, mut extent) = (merged(&transposing()), Extent::default());
    let record = to_record(&book, &game(""), extent).unwrap();
    assert_eq!(record.game(), game("7g7f 3c3d 2g2f 2b8h+zS"));
    let text = tsurara_kifu::write(&[record], Format::Kifu).text;
    for part in ["*要注意\n*#評価値=55", "*別の手順に合流", "９六歩"] {
        assert_eq!(text.matches(part).count(), 1, "{part} in {text}");
    }
    (extent.plies, extent.margin) = (Some(1), Some(50));
    assert_eq!(
        to_record(&book, &game(""), extent).unwrap().nodes().count(),
        3
    );
}

#[test]
fn growth_depends_on_neither_threads_nor_interruptions() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, resumed] = ["a.db", "b.db"].map(|name| folder.path().join(name));
    let mut growth = Growth::new(game("").position().clone());
    (growth.positions, growth.nodes, growth.width) = (120, 300, 2);
    assert_eq!(grow(&whole, &growth, |_| ()).unwrap(), 120);

    growth.threads = 2;
    let stop = growth.stop.clone();
    let cut = grow(&resumed, &growth, |size| {
        assert!(matches!(
            grow(&resumed, &growth, |_| ()),
            Err(Error::File(_))
        ));
        if size > 40 {
            stop.stop();
        }
    });
    assert!(matches!(cut, Err(Error::Interrupted)));
    growth.stop = Default::default();
    grow(&resumed, &growth, |_| ()).unwrap();
    let text = std::fs::read_to_string(whole).unwrap();
    assert_eq!(std::fs::read_to_string(resumed).unwrap(), text);

    let book = Book::from_text(text).unwrap();
    for mv in &game("").position().legal_moves() {
        assert!(!scores(&book, &mv.to_string()).is_empty(), "{mv}");
    }
}

#[test]
fn growth_ends_when_the_game_is_solved() {
    let folder = tempfile::tempdir().unwrap();
    let mut growth = Growth::new("4k4/9/9/9/9/9/9/9/8K b - 1 z1Z1".parse().unwrap());
    growth.nodes = 2000;
    assert_eq!(
        grow(&folder.path().join("a.db"), &growth, |_| ()).unwrap(),
        1
    );
}

#[test]
fn no_good_move_of_the_built_in_book_allows_a_short_mate() {
    let (book, mut solver) = (Book::built_in(), Solver::new(1));
    let query = Query::default().with_nodes(300).with_goal(Goal::FirstProof);
    let (mut seen, mut pending) = (HashSet::new(), vec![game("")]);
    while let Some(before) = pending.pop() {
        for known in book.moves(before.position()) {
            let after = before.after(known.turn).unwrap();
            if known.score > Some(-500) {
                let verdict = solver.solve(&after, &query).verdict;
                assert_eq!(verdict.mate(), None, "{}", after.position());
            }
            if seen.insert(after.position().key()) {
                pending.push(after);
            }
        }
    }
    assert!(seen.len() > book.positions());
}

#[test]
fn a_trap_ends_in_mate() {
    let start = game("7g7f 3c3d");
    let found = traps::find(&book(&[]), &start, 1, 1, |_, _| ()).unwrap();
    let mut played = found[0].game.clone();
    let winner = played.position().side_to_move();
    for &turn in &found[0].mate {
        played.try_play(turn).unwrap();
    }
    assert_eq!(played.outcome(), Some(Outcome::Checkmate { winner }));
    assert_ne!(found[0].game.turns().last(), Some(&found[0].better));
}
