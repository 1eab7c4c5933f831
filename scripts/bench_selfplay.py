#!/usr/bin/env python3
"""Measures the overhead, scaling and memory of self-play and matches, on Linux."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Run:
    speed: float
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
        peak_mib = int(peak.read_text()) / 1024
        return Run(run["nodes"] / run["seconds"], run["search_share"], peak_mib)


def speed(binary: str, games: int, nodes: int, threads: int, rounds: int) -> None:
    """Plays the same games on one thread and on several, in alternation.

    Separate processes, which share nothing, show the most that the machine allows.
    """
    ratios, ceilings = [], []
    for _ in range(rounds):
        one, many = (play(binary, games, nodes, count) for count in (1, threads))
        with ThreadPoolExecutor(threads) as pool:
            share = games // threads
            apart = [pool.submit(play, binary, share, nodes, 1) for _ in range(threads)]
        ratios.append(many.speed / one.speed)
        ceilings.append(sum(run.result().speed for run in apart) / one.speed)
        print(
            f"in search: {one.search_share:.1%} on 1 thread, "
            f"{many.search_share:.1%} on {threads}; "
            f"speed-up: {ratios[-1]:.2f}, separate processes {ceilings[-1]:.2f}",
            flush=True,
        )
    ratio, ceiling = statistics.median(ratios), statistics.median(ceilings)
    print(f"median speed-up: {ratio:.2f}, separate processes {ceiling:.2f}")


def memory(binary: str, games: int, nodes: int, threads: int) -> None:
    for count in (games, 10 * games):
        peak = play(binary, count, nodes, threads).peak_mib
        print(f"{count} games: peak resident memory {peak:.1f} MiB")


def referee(binary: str, games: int, nodes: int) -> None:
    """The processor time of `tsurara match` itself, without its engines'."""
    command = [binary, "match", "--engine", "--engine", "--concurrency=1", "--json"]
    command += [f"--games={games}", f"--nodes={nodes}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as runner:
        summary = json.loads(runner.stdout.read() if runner.stdout else b"")
        # Until it is reaped, the finished process keeps its user and system times here.
        fields = Path(f"/proc/{runner.pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    plies = summary["games"] * summary["plies"]["mean"]
    print(f"{plies:.0f} plies, {1e6 * seconds / plies:.0f} microseconds each")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of tsurara")
    parser.add_argument("what", choices=["speed", "memory", "referee"])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--nodes", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if args.what == "speed":
        speed(args.binary, args.games, args.nodes, args.threads, args.rounds)
    elif args.what == "memory":
        memory(args.binary, args.games, args.nodes, args.threads)
    else:
        referee(args.binary, args.games, args.nodes)


if __name__ == "__main__":
    main()
