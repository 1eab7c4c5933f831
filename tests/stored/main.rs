//! What users stored with a release still opens, whole. `write.sh` had the release write the files.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use tsurara_engine::Game;
use tsurara_engine::network::Network;
use tungstenite::client::IntoClientRequest;

/// A copy of a release's files, unzipped, in which commands run.
struct Stored(TempDir);

impl Stored {
    fn new(names: &[&str]) -> Self {
        let (stored, source) = (
            Self(TempDir::new().unwrap()),
            root().join("tests/stored/0.1.0"),
        );
        for entry in names
            .iter()
            .flat_map(|name| walkdir::WalkDir::new(source.join(name)))
        {
            let from = entry.unwrap().into_path();
            let to = stored.0.path().join(from.strip_prefix(&source).unwrap());
            if from.is_dir() {
                fs::create_dir_all(to).unwrap();
            } else if from.extension().is_some_and(|it| it == "gz")
                && !from.starts_with(source.join("paperio"))
            {
                let mut bytes = Vec::new();
                let mut zipped = flate2::read::GzDecoder::new(fs::File::open(from).unwrap());
                zipped.read_to_end(&mut bytes).unwrap();
                fs::write(to.with_extension(""), bytes).unwrap();
            } else {
                fs::copy(from, to).unwrap();
            }
        }
        stored
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn stored_json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    /// Words are parted by spaces; an underscore is a space within one.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tsurara"));
        let words = line.split_whitespace().map(|word| word.replace('_', " "));
        command.current_dir(&self.0).args(words);
        command
    }

    #[track_caller]
    fn run(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{line}: {complaint}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Runs a command that must leave `files` as they are.
    #[track_caller]
    fn keeps(&self, files: &[&str], line: &str) {
        let before: Vec<_> = files.iter().map(|name| self.bytes(name)).collect();
        self.run(line);
        for (name, before) in files.iter().zip(before) {
            assert!(self.bytes(name) == before, "{line} changed {name}");
        }
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).into()
}

/// Whether `new` says all that `old` does.
fn covers(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (_, Value::Object(old)) => old.iter().all(|(key, old)| covers(&new[key], old)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| covers(new, old))
        }
        (Value::Number(new), Value::Number(old)) => {
            (new.as_f64().unwrap() - old.as_f64().unwrap()).abs() < 1e-6
        }
        _ => new == old,
    }
}

#[track_caller]
fn assert_covers(new: &Value, old: &Value) {
    assert!(covers(new, old), "{new}\nlacks some of\n{old}");
}

#[test]
fn a_self_play_folder_gives_its_summary_and_outputs_again() {
    let stored = Stored::new(&["selfplay"]);
    let (samples, summary) = (
        stored.bytes("selfplay/samples.bin"),
        stored.stored_json("selfplay/summary.json"),
    );
    for derived in ["samples.bin", "summary.json"] {
        fs::remove_file(stored.0.path().join("selfplay").join(derived)).unwrap();
    }
    stored.keeps(
        &["selfplay/games.jsonl", "selfplay/games.usi", "selfplay/kif/000001.kif"],
        "selfplay --games 4 --nodes 50 --freezes 0,3 --max-plies 14 --samples --kif --csa --out selfplay",
    );
    assert_eq!(stored.bytes("selfplay/samples.bin"), samples);
    assert_covers(&stored.stored_json("selfplay/summary.json"), &summary);
}

#[test]
fn shards_merge_and_openings_open() {
    let stored = Stored::new(&["shard-1", "shard-2", "openings.usi"]);
    stored.run("selfplay merge shard-1 shard-2 --out whole");
    let shards = stored.text("shard-1/games.usi") + &stored.text("shard-2/games.usi");
    assert_eq!(stored.text("whole/games.usi"), shards);

    stored.run("selfplay --games 2 --nodes 10 --max-plies 6 --openings openings.usi --out new");
    for opening in stored.text("openings.usi").lines() {
        let (_, moves) = opening.split_once("moves").unwrap();
        assert!(stored.text("new/games.usi").contains(moves), "{opening}");
    }
}

#[cfg(unix)]
#[test]
fn a_match_resumes() {
    let stored = Stored::new(&["match", "engine.sh", "network.nnue.gz"]);
    let before = stored.text("match/games.jsonl");
    stored.run(
        "match --engine ./engine.sh name=a option.EvalFile=network.nnue --engine ./engine.sh name=b \
         --nodes 1 --games 4 --out match",
    );
    let after = stored.text("match/games.jsonl");
    assert!(after.starts_with(&before));
    assert_eq!(after.lines().count(), 4);
}

#[test]
fn a_network_plays_and_a_checkpoint_resumes() {
    let stored = Stored::new(&[
        "network.nnue.gz",
        "training",
        "training.out",
        "selfplay",
        "samples.bin",
    ]);
    let resumed = stored.json(
        "train selfplay samples.bin --threads 1 --epochs 1 --from network.nnue --weight-decay 0 --out training",
    );
    assert_covers(
        &resumed["epochs"],
        &stored.stored_json("training.out")["epochs"],
    );
    for (number, network) in ["network.nnue", "training/network.nnue"].iter().enumerate() {
        stored.run(&format!(
            "selfplay --games 1 --nodes 10 --max-plies 10 --eval-file {network} --out {number}"
        ));
    }
}

#[test]
fn a_network_gives_the_scores_that_it_gave() {
    let stored = Stored::new(&["network.nnue.gz"]);
    let network = Network::from_bytes(&stored.bytes("network.nnue")).unwrap();
    let rewritten = Network::from_bytes(&network.to_bytes()).unwrap();
    for (game, score) in [
        ("startpos z3Z3 moves 7g7f 3c3d 8h2b+zS", -1373),
        (
            "sfen l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w GR5pnsg 1",
            -740,
        ),
    ] {
        let game: Game = game.parse().unwrap();
        assert_eq!(network.evaluate(game.position()), score);
        assert_eq!(rewritten.evaluate(game.position()), score);
    }
}

/// A prior is used by building it in, which takes any file of the built-in one's header and size.
#[test]
fn a_prior_can_be_built_in() {
    let prior = Stored::new(&["moves.prior.gz"]).bytes("moves.prior");
    let built_in = fs::read(root().join("engine/src/prior/built-in.prior")).unwrap();
    assert_eq!((&prior[..8], prior.len()), (&built_in[..8], built_in.len()));
}

#[test]
fn an_analysis_is_kept_and_its_record_opens() {
    let stored = Stored::new(&["analysis", "trap.kifu"]);
    let report = stored.stored_json("analysis/trap.analysis.json");
    let again = stored.json("analyze trap.kifu --nodes 300 --lang en --out analysis");
    assert_covers(&again["games"][0]["moves"], &report["moves"]);
    let converted = stored.run("convert analysis/trap.analysis.kifu --to kifu");
    for line in stored.text("analysis/trap.analysis.kifu").lines() {
        assert!(converted.contains(line), "{line}");
    }
}

#[test]
fn puzzle_sets_open_and_mining_resumes() {
    let stored = Stored::new(&["puzzles", "mined", "trap.kifu"]);
    stored.run("puzzles export puzzles/puzzles.jsonl --out copy");
    assert_covers(
        &stored.stored_json("copy/puzzles.jsonl"),
        &stored.stored_json("puzzles/puzzles.jsonl"),
    );
    let mined = stored.stored_json("mined/puzzles.jsonl");
    stored.keeps(
        &["mined/mined.journal"],
        "puzzles mine trap.kifu --out mined",
    );
    assert_covers(&stored.stored_json("mined/puzzles.jsonl"), &mined);
}

#[test]
fn a_book_opens_and_grows() {
    let stored = Stored::new(&["book.db"]);
    assert_eq!(stored.run("book merge book.db"), stored.text("book.db"));
    let grown =
        stored.run("book grow book.db startpos_moves_7g7f_3c3d_8h2b+ --positions 4 --nodes 200");
    assert_eq!(grown, "book.db: 4 positions, 1 of them new\n");
}

#[test]
fn the_board_games_matches_and_training_folders_open() {
    for game in ["quoridor", "blokus", "celtis"] {
        let stored = Stored::new(&[game, &format!("{game}.out")]);
        let report = stored.json(&format!(
            "{game} judge bot:nodes=20 random --games 2 --out {game}/match"
        ));
        assert_covers(
            &report["games"],
            &stored.stored_json(&format!("{game}.out"))["games"],
        );
        let record = format!("{game}/match/game-0001.txt");
        assert_eq!(
            stored.run(&format!("{game} convert {record} --to record")),
            stored.text(&record)
        );

        let [games, weights] =
            ["games.txt", "weights.bin"].map(|name| format!("{game}/training/{name}"));
        let before = stored.text(&games);
        stored.keeps(
            &[&weights],
            &format!("{game} train {game}/training --games 1 --nodes 5 --epochs 0"),
        );
        assert_eq!(
            stored
                .text(&games)
                .strip_prefix(&before)
                .unwrap()
                .lines()
                .count(),
            1
        );
    }
    let stored = Stored::new(&["blokus"]);
    let codes = stored.run("blokus convert blokus/game.blksgf --to gpcc");
    assert_eq!(codes, stored.text("blokus/game.gpcc"));
    assert_eq!(
        stored.run("blokus convert blokus/game.gpcc --to gpcc"),
        codes
    );
}

#[test]
fn paper_io_matches_and_hexomino_searches_resume() {
    let stored = Stored::new(&["paperio", "paperio.out", "hexomino.state", "hexomino.out"]);
    let report = stored.json("paperio judge loop loop --ticks 60 --games 2 --out paperio");
    assert_covers(
        &report["games"][0],
        &stored.stored_json("paperio.out")["games"][0],
    );
    assert!(
        stored
            .run("paperio replay paperio/game-0001.visio.gz")
            .contains("loop")
    );
    let resumed = stored.json("hexomino search 6x10 --goal 2 --threads 1 --state hexomino.state");
    assert_covers(&resumed, &stored.stored_json("hexomino.out"));
}

/// The board's answers to `requests`, and whatever else it says meanwhile.
fn ask_board(url: &str, requests: &[Value]) -> String {
    let mut request = format!("{}socket", url.replace("http", "ws"))
        .into_client_request()
        .unwrap();
    request
        .headers_mut()
        .insert("Origin", url.trim_end_matches('/').parse().unwrap());
    let (mut socket, _) = tungstenite::connect(request).unwrap();
    let mut heard = String::new();
    for (id, request) in (1..).zip(requests) {
        socket
            .send(json!({ "id": id, "request": request }).to_string().into())
            .unwrap();
        loop {
            let message = socket.read().unwrap().into_text().unwrap();
            heard += &message;
            if serde_json::from_str::<Value>(&message).is_ok_and(|it| it["id"] == id) {
                break;
            }
        }
    }
    heard
}

#[test]
fn saved_games_and_puzzle_progress_open() {
    let stored = Stored::new(&["board"]);
    let mut command = stored.command("gui --no-open --port 0 --data-dir board");
    let mut board = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut url = String::new();
    BufReader::new(board.stdout.take().unwrap())
        .read_line(&mut url)
        .unwrap();
    let open = |game: u32| json!({ "type": "open", "game": game, "turns": [] });
    let puzzles = json!({ "type": "puzzles" });
    let heard = std::panic::catch_unwind(|| ask_board(url.trim(), &[open(1), open(2), puzzles]));
    board.kill().unwrap();
    let complaints = String::from_utf8(board.wait_with_output().unwrap().stderr).unwrap();
    assert!(!complaints.contains(".json"), "{complaints}");
    let heard = heard.unwrap();
    for part in [
        "１三角",
        "blunder",
        "氷柱",
        r#""byoyomi":30"#,
        r#""solved""#,
    ] {
        assert!(heard.contains(part), "{part} is not in {heard}");
    }
}
