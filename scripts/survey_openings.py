#!/usr/bin/env python3
"""Prints the tables of docs/openings.md: how standard lines and first moves fare in a book."""

import argparse
import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench_engine import Usi

STANDARD_LINES = Path(__file__).parent.parent / "training" / "standard-lines.usi"
PLIES = 20
# A move is refuted if the book has it this much worse than the best, and this far behind, and a
# longer search agrees that it is that far behind.
LOSS = 300
DEFICIT = 500
FREEZE_NODES = 2_000_000
ORDINARY_NODES = 300_000
# Above any score that is not a mate.
MATE = 30_000
# An answer is shown up to its first freeze, if that comes within so many plies.
ANSWER_PLIES = 5
ANSWER_COLUMN = 2
COLUMNS = 3


# Many lines begin alike, so both of these are asked the same again and again.
@cache
def output(*command: str, given: str = "") -> str:
    return subprocess.check_output(command, input=given, encoding="utf-8")


@cache
def search(engine: Usi, game: str, nodes: int) -> tuple[int, list[str]]:
    """The score for the player to move, and the best line."""
    engine.send(f"usinewgame\nposition {game}")
    said = engine.ask(f"go nodes {nodes}", "bestmove")
    unit, value, line = re.findall(r" score (cp|mate) (-?\d+) .* pv (.*)", said)[-1]
    return int(value) if unit == "cp" else MATE if int(value) > 0 else -MATE, line.split()


@dataclass
class Survey:
    program: str
    book: str
    engine: Usi

    def book_scores(self, moves: list[str]) -> dict[str, int]:
        """The book's moves, best first, with their scores for the player to move."""
        listed = output(
            self.program, "book", "show", "--json", "--book", self.book, position(moves)
        )
        return {entry["move"]: entry["score"] for entry in json.loads(listed)}

    def japanese(self, moves: list[str], start: int = 0) -> str:
        record = output(self.program, "convert", "--to", "ki2u", given=position(moves))
        text = re.sub(r"\s*\*フリーズ(?!回数)", "+F", record).replace("\u3000", "")
        return " ".join(re.findall(r"[▲△]\S+", text)[start:])

    def refutation(self, moves: list[str]) -> list[str] | None:
        """The row of the line's first move that is refuted."""
        for ply, move in enumerate(moves[:PLIES], start=1):
            before, played = moves[: ply - 1], moves[:ply]
            scores = self.book_scores(before)
            if scores[move] > min(-DEFICIT, max(scores.values()) - LOSS):
                continue
            score, line = search(self.engine, position(played), FREEZE_NODES)
            if score < DEFICIT:
                continue
            freezing = [count for count, turn in enumerate(line[:ANSWER_PLIES], 1) if "z" in turn]
            return [
                f"{self.japanese(played)}?",
                self.japanese(played + line[: min(freezing, default=1)], ply),
                signed(score),
                signed(search(self.engine, position(played, freezes=0), ORDINARY_NODES)[0]),
                self.japanese([*before, next(iter(scores))], ply - 1),
            ]
        return None

    def course(self, moves: list[str]) -> list[str]:
        """The row of a line that holds: its moves, and sente's score halfway and at the end."""
        scores = [
            signed(-self.book_scores(moves[: ply - 1])[moves[ply - 1]]) if ply <= len(moves) else ""
            for ply in (PLIES // 2, PLIES)
        ]
        return [self.japanese(moves[: PLIES // 2]), *scores]

    def main_lines(self) -> Iterator[list[str]]:
        """Best play after each first move that the book follows for all of `PLIES`."""
        for first, score in self.book_scores([]).items():
            moves = [first]
            while len(moves) < PLIES and (scores := self.book_scores(moves)):
                moves.append(next(iter(scores)))
            if len(moves) == PLIES:
                yield [self.japanese(moves), signed(score)]

    def first_moves(self) -> Iterator[list[str]]:
        scores = self.book_scores([])
        bare = [move for move in scores if "z" not in move]
        cells = [
            [str(rank), self.japanese([move]), signed(scores[move])]
            for rank, move in enumerate(bare, start=1)
        ]
        height = len(cells) // COLUMNS
        for top in range(height):
            yield [cell for entry in cells[top::height] for cell in entry]
        yield ["with a freeze", signed(max(scores[move] for move in scores if "z" in move))]


def position(moves: list[str], freezes: int = 3) -> str:
    return " ".join([f"startpos z{freezes}Z{freezes} moves", *moves])


def signed(score: int) -> str:
    return ("mate" if score == MATE else f"{score:+}").replace("-", "\u2212")


def standard_lines() -> Iterator[tuple[str, list[str]]]:
    """Each line, with the first word of the comment above it."""
    name = ""
    for line in STANDARD_LINES.read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            name = line.split()[1]
        elif line:
            yield name, line.split()[2:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsurara")
    parser.add_argument("book", help="one that was grown along the standard lines")
    args = parser.parse_args()

    survey = Survey(args.tsurara, args.book, Usi(args.tsurara, {}, {}))
    # Lines that transpose share all of a row but its name and its moves.
    refuted: dict[str, list[str]] = {}
    holding = []
    for name, moves in standard_lines():
        if row := survey.refutation(moves):
            refuted.setdefault(" ".join(row[1:]), [name, *row])
        else:
            holding.append([name, *survey.course(moves)])
    survey.engine.quit()
    by_freeze = [row for row in refuted.values() if "+F" in row[ANSWER_COLUMN]]
    quietly = [row for row in refuted.values() if row not in by_freeze]
    for table in (by_freeze, quietly, holding, survey.main_lines(), survey.first_moves()):
        print(*(f"| {' | '.join(row)} |" for row in table), sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
