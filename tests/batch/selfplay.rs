use std::collections::BTreeSet;
use std::fs::{self, File};

use serde_json::{Value, json};
use tsurara_engine::{Color, Game};
use tsurara_selfplay::samples::Reader;

use crate::{Desk, wait_until};

const PLAY: &str = "selfplay --nodes 100 --seed 7 --max-plies 120 --kif --csa --samples";

fn positions(text: &str) -> Vec<Game> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn all_outputs_tell_of_the_same_legal_games() {
    let desk = Desk::new();
    let summary = desk.json("selfplay --nodes 200 --games 12 --freezes 0,3,2:0 --samples --out a");
    let (games, rows) = (positions(&desk.read("a/games.usi")), desk.games("a"));
    let samples = Reader::new(File::open(desk.path("a/samples.bin")).unwrap());
    let samples: Vec<_> = samples.map(Result::unwrap).collect();
    assert_eq!([games.len(), rows.len(), samples.len()], [12; 3]);
    for ((game, row), sample) in games.iter().zip(&rows).zip(&samples) {
        let turns: Vec<_> = sample.plies.iter().map(|ply| ply.turn).collect();
        let scores: Vec<_> = sample.plies.iter().map(|ply| ply.score).collect();
        assert_eq!((&sample.start, &turns[..]), (game.start(), game.turns()));
        assert_eq!(
            row["moves"],
            Value::from_iter(turns.iter().map(ToString::to_string))
        );
        assert_eq!(row["scores"], json!(scores));
        assert_eq!(scores.iter().position(Option::is_some), Some(8));
        assert_eq!(
            row["result"] == "sente",
            sample.winner == Some(Color::Sente)
        );
        if let Some(outcome) = game.outcome() {
            assert_eq!(outcome.winner(), sample.winner);
        }
    }
    let counts = BTreeSet::from_iter(games.iter().map(|game| game.start().freezes().to_string()));
    assert_eq!(Vec::from_iter(counts), ["z0Z0", "z0Z2", "z3Z3"]);
    assert_eq!(
        BTreeSet::from_iter(games.iter().map(|game| &game.turns()[..8])).len(),
        12
    );
    let gote_wins = rows.iter().filter(|row| row["result"] == "gote").count();
    assert_eq!(summary["results"]["gote"]["games"], gote_wins);
    assert_eq!(summary["this_run"]["games"], 12);
}

#[test]
fn threads_shards_and_extensions_change_nothing() {
    let desk = Desk::new();
    desk.ok(&format!("{PLAY} --games 7 --threads 1 --out one"));
    desk.ok(&format!("{PLAY} --games 7 --threads 4 --out four"));
    desk.assert_same("four", "one");

    desk.ok(&format!(
        "{} --games 3 --out grown",
        PLAY.replace("--kif --csa --samples", "")
    ));
    assert_eq!(
        desk.json(&format!("{PLAY} --games 7 --out grown"))["this_run"]["games"],
        4
    );
    desk.assert_same("grown", "one");

    for shard in 1..=3 {
        desk.ok(&format!(
            "{PLAY} --games 7 --shard {shard}/3 --out s{shard}"
        ));
    }
    desk.ok("selfplay merge s3 s1 s2 --out merged");
    desk.assert_same("merged", "one");
}

#[test]
fn times_are_recorded_only_where_they_limit_the_search() {
    let desk = Desk::new();
    desk.ok("selfplay --depth 2 --games 1 --max-plies 12 --out deep");
    desk.ok("selfplay --movetime 2 --games 1 --max-plies 12 --out timed");
    let (deep, timed) = (&desk.games("deep")[0], &desk.games("timed")[0]);
    assert_eq!([&deep["ending"], &deep["result"]], ["max_plies", "draw"]);
    assert!(deep["times_ms"].is_null());
    assert_eq!(timed["times_ms"].as_array().unwrap().len(), timed["plies"]);
}

#[test]
fn a_merge_refuses_anything_but_each_finished_shard_once() {
    let desk = Desk::new();
    let play = "selfplay --nodes 10 --max-plies 10 --games 4";
    for (folder, rest) in [
        ("a", "1/2"),
        ("b", "2/2"),
        ("copy", "1/2"),
        ("c", "2/3"),
        ("d", "2/2 --seed 1"),
    ] {
        desk.ok(&format!("{play} --out {folder} --shard {rest}"));
    }
    let refuses =
        |shards, complaint| desk.refuses(&format!("selfplay merge {shards} --out m"), complaint);
    refuses("a", "missing: 2/2");
    refuses("a b copy", "shard 1/2 is doubled, also in a");
    refuses("a c", "one of 3 shards, not of 2");
    refuses("a d", "seed was 1, not 0");
    refuses("a nowhere", "cannot read nowhere");
    desk.refuses("match merge a b --out m", "it holds a selfplay run");
    desk.refuses("selfplay merge a b --out a", "it holds shard 1/2, not 1/1");
    let first_game = desk
        .read("b/games.jsonl")
        .lines()
        .next()
        .unwrap()
        .to_owned();
    fs::write(desk.path("b/games.jsonl"), first_game + "\n").unwrap();
    refuses("a b", "game 4 should follow");
    fs::remove_file(desk.path("b/summary.json")).unwrap();
    refuses("a b", "shard 2/2 is unfinished, at 1 of 2 games");
}

#[test]
fn other_settings_and_a_second_run_are_refused() {
    let desk = Desk::new();
    desk.ok("selfplay --nodes 10 --games 2 --out a");
    let before = desk.files("a");
    desk.refuses(
        "selfplay --nodes 20 --games 2 --out a",
        "nodes was 10, not 20",
    );
    desk.refuses(
        "selfplay --nodes 10 --games 2 --freezes 0 --out a",
        "freezes was",
    );
    desk.refuses(
        "selfplay --nodes 10 --games 1 --out a",
        "can grow but not shrink",
    );
    desk.refuses(
        "selfplay --nodes 10 --games 2 --eval-file handwritten --out a",
        "engine_fingerprint was",
    );
    assert!(desk.files("a") == before);

    let endless = "selfplay --movetime 10m --games 1 --out b";
    let _first = desk.spawn(endless);
    wait_until(|| desk.path("b/run.json").exists());
    desk.refuses(endless, "b is in use by another run");
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_kill_lose_nothing() {
    let desk = Desk::new();
    // More games than can be played before the signal; the comparison is with those that were.
    let endless = format!("{PLAY} --games 100000 --threads 3 --out cut");
    let played = || desk.read("cut/games.usi").lines().count();
    for signal in ["KILL", "INT", "KILL", "TERM", "INT"] {
        let (before, run) = (played(), desk.spawn(&endless));
        wait_until(|| played() > before);
        run.signal(signal);
        let output = run.finish();
        if signal == "INT" {
            crate::assert_ends(&output, 130, "interrupted after");
        }
    }
    desk.ok(&format!("{PLAY} --games {} --out straight", played()));
    for name in ["games.jsonl", "games.usi", "samples.bin"] {
        let name = std::path::Path::new(name);
        assert!(
            desk.files("cut")[name] == desk.files("straight")[name],
            "{name:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_tears_nothing() {
    let desk = Desk::new();
    let play = "selfplay --nodes 100 --samples --games 12 --threads 1 --out";
    // Beyond this limit a write is cut short and then fails, as on a full disk.
    let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {play} full");
    let output = desk
        .command("sh")
        .args(["-c", &script, crate::TSURARA])
        .output()
        .unwrap();
    crate::assert_ends(&output, 1, "cannot write full/games.jsonl");
    assert!((1..12).contains(&desk.games("full").len()));
    desk.ok(&format!("{play} full"));
    desk.ok(&format!("{play} roomy"));
    desk.assert_same("full", "roomy");
}

#[test]
fn generated_openings_are_distinct_and_can_be_played() {
    let desk = Desk::new();
    let generate = "openings --count 6 --plies 4 --nodes 400 --max-score 300 --freezes 0";
    desk.ok(&format!("{generate} --threads 3 --out book.usi"));
    let text = desk.read("book.usi");
    assert_eq!(desk.ok(&format!("{generate} --threads 1")), text);
    let keys = BTreeSet::from_iter(positions(&text).iter().map(|game| game.position().key()));
    assert_eq!(keys.len(), 6);

    desk.ok("selfplay --nodes 10 --games 6 --max-plies 4 --freezes 0 --openings book.usi --out a");
    assert_eq!(
        BTreeSet::from_iter(desk.read("a/games.usi").lines()),
        text.lines().collect()
    );
    desk.refuses(
        "openings --count 2 --plies 0 --nodes 1 --max-score 9000",
        "found only 1 of 2",
    );
}

#[test]
fn a_bad_opening_is_named_before_anything_is_written() {
    let desk = Desk::new();
    fs::write(
        desk.path("book"),
        b"# \x8a\x70\x93\xb9\r\nstartpos moves 7g7f 7g7f\r\n",
    )
    .unwrap();
    desk.refuses(
        "selfplay --games 1 --openings book --out a",
        "in book: line 2: move 2",
    );
    assert!(!desk.path("a").exists());
}

#[test]
fn fitting_the_prior_leaves_its_samples_alone() {
    let desk = Desk::new();
    desk.ok("selfplay --nodes 50 --games 2 --samples --out a");
    let before = desk.files("a");
    for input in ["a", "a/samples.bin"] {
        let line = format!("train prior {input} --out a/samples.bin");
        desk.refuses(&line, "samples.bin is an input");
    }
    assert_eq!(desk.files("a"), before);
    fs::write(desk.path("prior.bin"), "").unwrap();
    desk.refuses("train prior a --out prior.bin", "--force");
    desk.ok("train prior a --out prior.bin --force");
    assert!(
        fs::read(desk.path("prior.bin"))
            .unwrap()
            .starts_with(b"TSRPRIO")
    );
}

#[test]
fn refining_the_prior_stops_at_its_count_and_repeats() {
    let desk = Desk::new();
    desk.ok("selfplay --nodes 300 --games 4 --random-plies 2 --samples --out a");
    let refine = |searches: u32, name: &str| {
        let line = format!("train prior a --refine {searches} --out {name}");
        assert!(desk.ok(&line).starts_with(&format!("{searches} searches")));
        fs::read(desk.path(name)).unwrap()
    };
    let (one, two) = (refine(1, "one"), refine(2, "two"));
    assert!(one.starts_with(b"TSRPRIO\x01") && one.len() == two.len() && one != two);
    assert!(refine(2, "again") == two);
}

#[test]
fn openings_replace_only_their_own_file_unasked() {
    let desk = Desk::new();
    let generate = "openings --count 2 --plies 2 --nodes 20 --max-score 900 --formations -o book";
    desk.ok(generate);
    desk.ok(generate);
    desk.refuses(&format!("{generate} --seed 1"), "--force");
    fs::write(desk.path("book"), "mine").unwrap();
    desk.refuses(generate, "--force");
    assert_eq!(desk.read("book"), "mine");
    desk.ok(&format!("{generate} --force"));
    assert_eq!(positions(&desk.read("book")).len(), 2);
}

#[test]
fn careless_freezes_are_played_and_left_unscored() {
    let desk = Desk::new();
    let unscored = |percent: u8| {
        desk.ok(&format!("selfplay --nodes 50 --games 4 --max-plies 40 --formations 50 --careless-freezes {percent} -o {percent}"));
        let mut moves = Vec::new();
        for game in desk.games(&percent.to_string()) {
            let plies = game["opening_plies"].as_u64().unwrap()..game["plies"].as_u64().unwrap();
            let plies = plies
                .map(|ply| ply as usize)
                .filter(|&ply| game["scores"][ply].is_null());
            moves.extend(plies.map(|ply| game["moves"][ply].to_string()));
        }
        moves
    };
    assert_eq!(unscored(0), [""; 0]);
    let careless = unscored(100);
    assert!(
        !careless.is_empty() && careless.iter().all(|turn| turn.contains('z')),
        "{careless:?}"
    );
}

#[test]
fn packed_samples_read_back_as_the_scored_plies() {
    let desk = Desk::new();
    desk.ok("selfplay --nodes 50 --games 6 --freezes 0 --handicaps 50 --samples -o a");
    desk.ok("selfplay merge a --psv --hcpe -o b");
    let read = |name: &str| {
        let path = desk.path(name);
        Reader::for_file(&path, File::open(&path).unwrap()).collect::<Result<Vec<_>, _>>()
    };
    let scored = |name| {
        let (games, mut plies) = (read(name).unwrap(), Vec::new());
        for game in &games {
            game.for_each(|position, ply| {
                plies.extend(ply.score.map(|_| (position.key(), ply, game.winner)))
            });
        }
        (games.len(), plies)
    };
    assert_eq!(scored("b/samples.psv"), scored("a/samples.bin"));
    assert_eq!(scored("b/samples.hcpe"), scored("a/samples.bin"));

    let mut bytes = fs::read(desk.path("b/samples.psv")).unwrap();
    bytes[80..120].fill(0xff);
    fs::write(desk.path("torn.bin"), bytes).unwrap();
    assert_eq!(
        read("torn.bin").unwrap_err().to_string(),
        "position 3 of the samples is damaged"
    );
}

#[test]
fn packed_samples_refuse_freezes_and_spare_a_persons_file() {
    let desk = Desk::new();
    let play = "selfplay --nodes 10 --games 2 --max-plies 10";
    desk.refuses(
        &format!("{play} --freezes 0,0,1 --psv -o a"),
        "cannot hold freezes",
    );
    desk.refuses(
        "match --engine --engine --nodes 1 --hcpe -o a",
        "cannot hold freezes",
    );
    assert!(!desk.path("a").exists());
    desk.ok(&format!("{play} -o a"));
    let before = desk.files("a");
    desk.refuses(
        "selfplay merge a --psv -o a",
        "cannot hold a game with freezes",
    );
    assert_eq!(desk.files("a"), before);
    fs::write(desk.path("a/samples.bin"), "mine").unwrap();
    desk.refuses(
        &format!("{play} --samples -o a"),
        "that this run did not write",
    );
    assert_eq!(desk.read("a/samples.bin"), "mine");
}
