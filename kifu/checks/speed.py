"""Times our readers and cshogi's on the same files, one thread each.

Usage: speed.py READ_SPEED GAMES.usi FOLDER

READ_SPEED is the release build of the `read_speed` example. The games, one `position` line each,
are repeated to make 10,000 files in FOLDER, which cshogi writes. Needs `pip install cshogi`.
"""

import importlib
import random
import subprocess
import sys
import time
from pathlib import Path

# It has no type information.
cshogi, KIF, CSA = (importlib.import_module(f"cshogi{name}") for name in ("", ".KIF", ".CSA"))

FILES = 10_000
# Many short rounds in turn, so that both programs meet the same quiet moments.
ROUNDS = 20
SCALING_ROUNDS = 3


def write_game(moves: list[str], stem: Path) -> None:
    board = cshogi.Board()
    kif, csa = KIF.Exporter(f"{stem}.kif"), CSA.Exporter(f"{stem}.csa")
    kif.header(["first", "second"])
    csa.info(board, ["first", "second"], version="V2.2")
    totals = [0, 0]
    for ply, text in enumerate(moves):
        move, seconds = board.push_usi(text), random.randrange(60)
        totals[ply % 2] += seconds
        kif.move(move, seconds, totals[ply % 2])
        csa.move(move, time=seconds)
    kif.end("resign")
    csa.endgame("%TORYO")
    kif.close()
    csa.close()


def ours(program: str, folder: Path, kind: str, count: int) -> tuple[float, int, int]:
    """Seconds, moves and peak KiB."""
    words = subprocess.check_output([program, folder, kind, str(count)], text=True).split()
    return float(words[2]), int(words[1]), int(words[3])


def theirs(folder: Path, kind: str, count: int) -> tuple[float, int]:
    """Seconds and moves."""
    paths = [str(folder / f"{number}.{kind}") for number in range(count)]
    parser = CSA.Parser()
    moves = 0
    started = time.perf_counter()
    for path in paths:
        if kind == "kif":
            parser = KIF.Parser.parse_file(path)
        else:
            parser.parse_csa_file(path)
        moves += len(parser.moves)
    return time.perf_counter() - started, moves


def main(program: str, games_file: str, folder_name: str) -> None:
    folder = Path(folder_name)
    games = [line.split("moves")[1].split() for line in Path(games_file).read_text().splitlines()]
    random.seed(1)
    if not (folder / f"{FILES - 1}.csa").exists():
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(FILES):
            write_game(games[number % len(games)], folder / str(number))
    for kind, compared in (("kif", 190), ("csa", 1900)):
        rounds = [
            (ours(program, folder, kind, compared), theirs(folder, kind, compared))
            for _ in range(ROUNDS)
        ]
        our_time, our_moves, _ = min(mine for mine, _ in rounds)
        their_time, their_moves = min(other for _, other in rounds)
        if our_moves != their_moves:
            sys.exit(f"{kind}: we read {our_moves} moves, cshogi {their_moves}")
        print(
            f"{kind}, {our_moves / compared:.0f} moves a game: {compared / our_time:.0f} games/s, ",
            end="",
        )
        print(f"cshogi {compared / their_time:.0f}, ratio {their_time / our_time:.1f}")
        for count in (FILES // 10, FILES):
            seconds, _, peak = min(
                ours(program, folder, kind, count) for _ in range(SCALING_ROUNDS)
            )
            print(f"  {count} files: {seconds * 1000:.0f} ms, {peak} KiB")


if __name__ == "__main__":
    main(*sys.argv[1:])
