#!/usr/bin/env python3
"""Times `tsurara train` beside the same network in PyTorch, each on one thread.

PyTorch gets its batches ready-made, with made-up rows, while Tsurara also reads and replays games.
"""

import argparse
import json
import subprocess
import tempfile
import time

import torch

ROWS, BATCH, STEPS = 7400, 2048, 150
# Fewer than a real view has: 40 pieces, their second rows and the tactics.
ROWS_PER_VIEW = 60


def pytorch(width: int) -> float:
    torch.set_num_threads(1)
    rows = torch.nn.EmbeddingBag(ROWS, width, mode="sum")
    output = torch.nn.Linear(2 * width, 1)
    optimiser = torch.optim.AdamW([*rows.parameters(), *output.parameters()], fused=True)
    inputs, targets = torch.randint(ROWS, (2 * BATCH, ROWS_PER_VIEW)), torch.rand(BATCH, 1)
    started = time.process_time()
    for _ in range(STEPS):
        predicted = output(rows(inputs).view(BATCH, -1).clamp(0, 1).square())
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(predicted.sigmoid(), targets).backward()
        optimiser.step()
    return STEPS * BATCH / (time.process_time() - started)


def tsurara(binary: str, samples: str, width: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [binary, "train", samples, "--from=handwritten", f"--width={width}", "--json"]
        command += ["--epochs=1", "--threads=1", f"--out={folder}"]
        started = time.perf_counter()
        output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        return float(json.loads(output)["positions"]) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of tsurara")
    parser.add_argument("samples", help="a self-play folder with samples")
    parser.add_argument("--width", type=int, default=128)
    args = parser.parse_args()
    ours, theirs = tsurara(args.binary, args.samples, args.width), pytorch(args.width)
    print(f"positions a second: Tsurara {ours:.0f}, PyTorch {torch.__version__} {theirs:.0f}")
    print(f"ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
