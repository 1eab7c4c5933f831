#!/usr/bin/env python3
"""Plays Tsurara against Fairy-Stockfish through cshogi's match runner, on every kind of clock.

Exits 1 if Tsurara crashes, plays an illegal move or loses on time. The runner forgives a second
of overstep and does not enforce byoyomi, so the worst overstep is measured here as well.
"""

import argparse
import contextlib
import io
import math
import random
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import cshogi
import cshogi.cli
import cshogi.usi

OURS, PEER = "tsurara", "peer"
OPENING_PLIES = 4
MAX_PLIES = 320
# Two-sided 95%.
Z = 1.96


class TimedEngine(cshogi.usi.Engine):  # type: ignore[misc]
    """Notes by how much Tsurara's answers exceed what its clock allows."""

    worst_overstep_ms = -math.inf

    def position(self, moves: list[str], **arguments: Any) -> None:
        self.clock_name = "wtime" if len(moves) % 2 else "btime"
        super().position(moves, **arguments)

    def go(self, **arguments: Any) -> Any:
        # On a ponder hit the runner starts the clock, and its own check applies.
        timed = self.name == OURS and not arguments.get("ponder")
        allowed = sum(arguments.get(name) or 0 for name in (self.clock_name, "byoyomi", "binc"))
        started = time.perf_counter()
        answer = super().go(**arguments)
        if timed:
            overstep = (time.perf_counter() - started) * 1000 - allowed
            TimedEngine.worst_overstep_ms = max(TimedEngine.worst_overstep_ms, overstep)
        return answer


def clocks(move_ms: int) -> dict[str, dict[str, int]]:
    """Controls that all come to about `move_ms` a move."""
    increment = {"time": 20 * move_ms, "inc": move_ms * 2 // 3}
    return {
        "byoyomi": {"byoyomi": move_ms},
        "increment": increment,
        "sudden death": {"time": 70 * move_ms},
        "increment, pondering": increment | {"ponder": True},
    }


def write_openings(path: Path, count: int, rng: random.Random) -> None:
    lines = []
    for _ in range(count):
        board, moves = cshogi.Board(), []
        for _ in range(OPENING_PLIES):
            moves.append(rng.choice(sorted(map(cshogi.move_to_usi, board.legal_moves))))
            board.push_usi(moves[-1])
        lines.append(f"startpos moves {' '.join(moves)}\n")
    path.write_text("".join(lines))


def faults(log: str) -> Counter[str]:
    """Who lost by a foul or on time, from the runner's log."""
    found: Counter[str] = Counter()
    for sente, gote, ending in re.findall(
        r"(\S+) vs (\S+) start\.\n.*?まで\d+手で(\S+)", log, re.S
    ):
        for colour, name in (("先手", sente), ("後手", gote)):
            if ending in (f"{colour}の反則負け", f"{colour}の切れ負け"):
                found[name] += 1
    return found


def wilson(points: float, games: int) -> tuple[float, float]:
    centre = (points + Z * Z / 2) / (games + Z * Z)
    spread = Z * math.sqrt(points * (games - points) / games + Z * Z / 4) / (games + Z * Z)
    return centre - spread, centre + spread


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsurara")
    parser.add_argument("peer", help="Fairy-Stockfish")
    parser.add_argument("--pairs", type=int, default=13, help="pairs of games on each clock")
    parser.add_argument("--move-ms", type=int, default=60, help="roughly the time of a move")
    parser.add_argument("--overhead", type=int, default=10, help="both engines' margin in ms")
    parser.add_argument("--clock", action="append", choices=list(clocks(1)), help="default: all")
    args = parser.parse_args()

    cshogi.cli.Engine = TimedEngine
    points, games, forfeits = 0.0, 0, Counter[str]()
    for name, clock in clocks(args.move_ms).items():
        if args.clock and name not in args.clock:
            continue
        with tempfile.TemporaryDirectory() as folder:
            openings = Path(folder) / "openings"
            write_openings(openings, args.pairs, random.Random(name))
            with contextlib.redirect_stdout(io.StringIO()) as log:
                result = cshogi.cli.main(
                    args.tsurara,
                    args.peer,
                    options1={"USI_Hash": 16, "MoveOverhead": args.overhead},
                    options2={"Hash": 16, "Move Overhead": args.overhead},
                    names=[OURS, PEER],
                    games=2 * args.pairs,
                    draw=MAX_PLIES,
                    opening=str(openings),
                    print_summary=False,
                    **clock,
                )
        wins, draws, losses = result["engine1_won"], result["draw"], result["engine2_won"]
        print(f"{name}: +{wins} ={draws} -{losses}", flush=True)
        points, games = points + wins + draws / 2, games + result["total"]
        forfeits += faults(log.getvalue())

    low, high = wilson(points, games)
    print(f"score {points / games:.1%} [{low:.1%}, {high:.1%}] in {games} games")
    print(f"fouls and losses on time: Tsurara {forfeits[OURS]}, the peer {forfeits[PEER]}")
    print(f"Tsurara's worst overstep: {TimedEngine.worst_overstep_ms:+.0f} ms")
    return int(forfeits[OURS] > 0)


if __name__ == "__main__":
    sys.exit(main())
