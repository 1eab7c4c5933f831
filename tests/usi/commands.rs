use std::process::{Command, Output};

/// Changes with every change in play, and with nothing else.
const BENCH_NODES: u64 = 259_372;

fn tsurara(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tsurara"));
    command.args(arguments);
    command
}

fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn perft_ends_with_the_count_alone() {
    let run = |arguments: &[&str]| stdout(tsurara(arguments).output().unwrap());
    assert_eq!(run(&["perft", "3"]), "25470\n");
    assert_eq!(run(&["perft", "0", "--divide"]), "1\n");
    let divided = run(&["perft", "2", "startpos z3Z3", "--divide"]);
    assert!(
        divided.contains("7g7fzP: 21\n")
            && divided.ends_with("\n25200\n")
            && divided.lines().count() == 451
    );
}

#[test]
fn bad_input_exits_1_and_bad_usage_2() {
    let output = tsurara(&["perft", "1", "startpos moves 7g7e"])
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("move 1 (7g7e) is illegal"));
    assert_eq!(
        tsurara(&["perft", "deep"]).output().unwrap().status.code(),
        Some(2)
    );
}

#[test]
fn each_shell_completes_a_nested_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = stdout(tsurara(&["completions", shell]).output().unwrap());
        assert!(
            script.contains("traps") && script.contains("resign-score"),
            "{shell}"
        );
    }
}

#[test]
fn the_bench_count_is_the_same_on_both_cpu_paths() {
    let bench = |command: &mut Command| {
        serde_json::from_str::<serde_json::Value>(&stdout(command.output().unwrap())).unwrap()
    };
    let arguments = ["bench", "--depth", "9", "--json"];
    let portable = bench(tsurara(&arguments).env("TSURARA_PORTABLE", "1"));
    assert_eq!(portable["cpu_path"], "portable");
    assert_eq!(portable["total"]["nodes"], BENCH_NODES);
    assert_eq!(
        bench(&mut tsurara(&arguments))["total"]["nodes"],
        BENCH_NODES
    );
}
