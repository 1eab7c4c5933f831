#!/usr/bin/env python3
"""Measures the overhead, scaling and memory of `tsurara selfplay`, on Linux."""

import argparse
import json
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    seconds: float
    search_share: float
    peak_mib: float


def play(binary: str, games: int, nodes: int, threads: int) -> Run:
    """Plays into a fresh folder. GNU time reports the memory of the binary alone."""
    with tempfile.TemporaryDirectory() as folder:
        peak = Path(folder, "peak")
        command = ["time", "--format=%M", f"--output={peak}", binary, "selfplay"]
        command += [f"--games={games}", f"--nodes={nodes}", f"--threads={threads}"]
        command += ["--samples", "--json", f"--out={folder}/run"]
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        run = json.loads(output)["this_run"]
        return Run(run["seconds"], run["search_share"], int(peak.read_text()) / 1024)


def speed(binary: str, games: int, nodes: int, threads: int, rounds: int) -> None:
    """Plays the same games on one thread and on several, in alternation."""
    ratios = []
    for _ in range(rounds):
        one, many = (play(binary, games, nodes, count) for count in (1, threads))
        ratios.append(one.seconds / many.seconds)
        print(
            f"1 thread: {one.seconds:.2f} s, {one.search_share:.1%} in search; "
            f"{threads} threads: {many.seconds:.2f} s, {many.search_share:.1%} in search"
        )
    print(f"median speed-up {statistics.median(ratios):.2f}")


def memory(binary: str, games: int, nodes: int, threads: int) -> None:
    for count in (games, 10 * games):
        peak = play(binary, count, nodes, threads).peak_mib
        print(f"{count} games: peak resident memory {peak:.1f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of tsurara")
    parser.add_argument("what", choices=["speed", "memory"])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if args.what == "speed":
        speed(args.binary, args.games, args.nodes, args.threads, args.rounds)
    else:
        memory(args.binary, args.games, args.nodes, args.threads)


if __name__ == "__main__":
    main()
