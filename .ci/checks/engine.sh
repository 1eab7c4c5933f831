#!/usr/bin/env bash
# Plays whole games in a real client against another engine.
set -euo pipefail
source .ci/tools.sh

need_debian fairy-stockfish
need_python cshogi==1.1.0
timeout 300 python scripts/cshogi_match.py "$TSURARA" "$(command -v fairy-stockfish)" --pairs 1 --move-ms 40
