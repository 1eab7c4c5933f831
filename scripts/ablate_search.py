#!/usr/bin/env python3
"""Measures what each pruning and reduction of the search is worth, all in the same games.

In each pair of games one engine has a part switched off and the other has it on, by a separate
toss for each part. So every game informs on every part, where a match for each would take as
many games again. The other arguments go to `tsurara tune`, which plays the games.
"""

import argparse
import json
import math
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

Z_95 = statistics.NormalDist().inv_cdf(0.975)
# With such a nudge the two engines get the ends of each range, and at such a rate nothing moves.
NUDGE = 10_000
RATE = 1e-12


class Part(NamedTuple):
    name: str
    option: str
    off: int


PARTS = [
    Part("reverse futility", "reverse_futility_depth", 0),
    Part("razoring", "razor_depth", 0),
    Part("null move", "null_move_depth", 32),
    Part("a shallower stored lead", "table_margin", 4000),
    Part("leaving quiet moves ungenerated", "futility_depth", 0),
    # Off altogether, this one would decide most games, and so hide the others.
    Part("pruning by doubt, against half the slope", "patience_slope", 1500),
    Part("the deficit in a quiet move's doubt", "quiet_deficit_doubt", 0),
    Part("the prior and form in a quiet move's doubt", "quiet_trust", 0),
    Part("the deficit in a forcing move's doubt", "forcing_deficit_doubt", 0),
    Part("the score in a forcing move's doubt", "forcing_trust", 0),
    Part("counting moves in quiescence", "quiescence_count", 8),
    Part("reducing without a table move", "internal_depth", 32),
    Part("reducing more at greater depths", "reduction_growth", 0),
    Part("reducing where a cutoff is due", "cutoff_reduction", 0),
    Part("reducing when the evaluation falls", "worsening_reduction", 0),
    Part("reducing after many refutations", "refuted_reduction", 0),
    Part("reducing when the best move captures", "capture_best_reduction", 0),
    Part("reducing in hindsight", "hindsight_loss", 1000),
    Part("reducing a move that is not singular", "plural_cutoff_reduction", 0),
]


def defaults(program: str) -> dict[str, int]:
    """The default of each spin option."""
    said = subprocess.check_output([program, "--tunables"], input="usi\nquit\n", text=True)
    lines = [line.split() for line in said.splitlines() if " type spin " in line]
    return {words[2]: int(words[words.index("default") + 1]) for words in lines}


def play(program: str, folder: Path, arguments: list[str]) -> None:
    on = defaults(program)
    command = [program, "tune", "--freezes=0", f"--rate={RATE}", f"--out={folder}"]
    for part in PARTS:
        least, most = sorted([on[part.option], part.off])
        command.append(f"--option={part.option}={least},{most},{NUDGE}")
    subprocess.run([*command, *arguments], check=True, stdout=subprocess.DEVNULL)


def elo(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def report(folder: Path) -> None:
    """Prints the Elo of the engines that had each part, against those that lacked it."""
    pairs = [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]
    names = [knob["name"] for knob in json.loads((folder / "summary.json").read_text())["options"]]
    print(f"{2 * len(pairs)} games")
    for part in PARTS:
        index = names.index(part.option)
        scores = [
            0.5 + pair["lead"] / (-4 if pair["values"][0][index] == part.off else 4)
            for pair in pairs
        ]
        mean = statistics.fmean(scores)
        margin = Z_95 * statistics.stdev(scores) / math.sqrt(len(scores))
        low, high = elo(mean - margin), elo(mean + margin)
        print(f"{part.name:42} {elo(mean):+5.0f} [{low:+.0f}, {high:+.0f}]")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("tsurara")
    parser.add_argument("folder", type=Path, help="for the games; the same command resumes")
    known, arguments = parser.parse_known_args()
    play(known.tsurara, known.folder, arguments)
    report(known.folder)


if __name__ == "__main__":
    main()
