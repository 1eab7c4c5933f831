#!/usr/bin/env python3
"""Measures Tsurara's speed beside YaneuraOu's, taking turns, and prints the medians."""

import argparse
import os
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

POSITIONS = (Path(__file__).parent.parent / "src" / "bench.sfen").read_text().splitlines()
PERFTS = {"start": (POSITIONS[0], 6), "matsuri": (POSITIONS[1], 4)}
HASH_MB = 64
COMMON_OPTIONS = {"USI_Hash": str(HASH_MB), "Threads": "1", "USI_OwnBook": "false"}
PEER_OPTIONS = {"BookFile": "no_book", "NetworkDelay": "0", "NetworkDelay2": "0"}


class Usi:
    """A USI engine in a process of its own."""

    def __init__(self, path: str, options: dict[str, str], environment: dict[str, str]) -> None:
        started = time.perf_counter()
        self.process = subprocess.Popen(
            [path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            errors="replace",
            env=os.environ | environment,
        )
        self.ask("usi", "usiok")
        self.startup = time.perf_counter() - started
        for name, value in (COMMON_OPTIONS | options).items():
            self.send(f"setoption name {name} value {value}")
        self.ask("isready", "readyok")

    def send(self, line: str) -> None:
        print(line, file=self.process.stdin, flush=True)

    def ask(self, line: str, last: str) -> str:
        """Sends a line, and returns the output up to the line that starts with `last`."""
        self.send(line)
        text = ""
        for answer in self.process.stdout or []:
            text += answer
            if answer.startswith(last):
                return text
        raise RuntimeError(f"the engine ended before answering {line!r}")

    def nodes_per_second(self, suffix: str, milliseconds: int) -> float:
        nodes, seconds = 0, 0.0
        for sfen in POSITIONS:
            self.send(f"usinewgame\nposition sfen {sfen} {suffix}")
            self.ask("isready", "readyok")
            started = time.perf_counter()
            text = self.ask(f"go movetime {milliseconds}", "bestmove")
            seconds += time.perf_counter() - started
            nodes += int(re.findall(r" nodes (\d+)", text)[-1])
        return nodes / seconds

    def perft_speed(self, sfen: str, depth: int) -> float:
        self.send(f"position sfen {sfen}")
        started = time.perf_counter()
        text = self.ask(f"go perft {depth}", "Nodes searched")
        return int(re.findall(r"\d+", text)[-1]) / (time.perf_counter() - started)

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024

    def quit(self) -> None:
        self.process.communicate("quit\n")


def perft_speed(path: str, sfen: str, depth: int, *flags: str) -> float:
    started = time.perf_counter()
    count = subprocess.check_output([path, "perft", str(depth), sfen, *flags])
    return int(count) / (time.perf_counter() - started)


def compare(title: str, rounds: int, runs: dict[str, Callable[[], float]]) -> None:
    """Prints each run's median speed, and its median ratio to the first run of the same round."""
    table = [[run() for run in runs.values()] for _ in range(rounds)]
    print(title)
    for column, name in enumerate(runs):
        speed = statistics.median(row[column] for row in table)
        ratio = statistics.median(row[column] / row[0] for row in table)
        print(f"  {name:24}{speed / 1e6:9.2f} M/s{ratio:7.2f}x", flush=True)


def compare_perft(args: argparse.Namespace, peer: Usi, name: str) -> None:
    sfen, depth = PERFTS[name]
    runs: dict[str, Callable[[], float]] = {
        "YaneuraOu": lambda: peer.perft_speed(sfen, depth),
        "counted": lambda: perft_speed(args.tsurara, sfen, depth),
        "listed": lambda: perft_speed(args.tsurara, sfen, depth, "--list-leaves"),
    }
    if args.native:
        runs["counted, native build"] = lambda: perft_speed(args.native, sfen, depth)
    compare(f"perft {depth}, {name}", args.rounds, runs)


def compare_search(args: argparse.Namespace, peer: Usi) -> None:
    engines = {
        "ordinary": Usi(args.tsurara, {}, {}),
        "handwritten evaluation": Usi(args.tsurara, {"EvalFile": "handwritten"}, {}),
        "two threads": Usi(args.tsurara, {"Threads": "2"}, {}),
        "portable path": Usi(args.tsurara, {}, {"TSURARA_PORTABLE": "1"}),
    }
    if args.native:
        engines["native build"] = Usi(args.native, {}, {})

    def search(engine: Usi, suffix: str = "") -> Callable[[], float]:
        return lambda: engine.nodes_per_second(suffix, args.movetime)

    runs = {"YaneuraOu": search(peer), "three freezes each": search(engines["ordinary"], "z3Z3")}
    compare("search", args.rounds, runs | {name: search(one) for name, one in engines.items()})
    extra = engines["two threads"].peak_megabytes() - HASH_MB
    print(f"memory beyond the hash, two threads: {extra:.0f} MB")
    print(f"usiok after {max(one.startup for one in engines.values()) * 1000:.0f} ms at most")
    for engine in engines.values():
        engine.quit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsurara", help="a release build of Tsurara")
    parser.add_argument("peer", help="YaneuraOu, material edition, level 9")
    parser.add_argument("--native", help="Tsurara built with target-cpu=native")
    parser.add_argument("--only", choices=["perft", "search"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--movetime", type=int, default=250, help="milliseconds a position")
    args = parser.parse_args()

    peer = Usi(args.peer, PEER_OPTIONS, {})
    if args.only != "search":
        for name in PERFTS:
            compare_perft(args, peer, name)
    if args.only != "perft":
        compare_search(args, peer)
    peer.quit()


if __name__ == "__main__":
    main()
