#!/usr/bin/env bash
# Lints and type-checks the replay page's script, opens a replay in Chromium, and plays a game in a
# pseudo-terminal.
set -euo pipefail
cd "$(dirname "$0")/../.."
source .ci/tools.sh

command -v chromium >/dev/null || need_debian chromium
command -v npm >/dev/null || need_debian nodejs npm
command -v script >/dev/null || need_debian bsdutils
[[ -x "$TSURARA" ]] || cargo build --locked
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

expect() {
    grep -qaF -- "$1" "$2" || { echo "$2 lacks: $1" >&2; exit 1; }
}

player=aux-games/src/paperio/replay/player.js
npm install --prefix "$CI_TOOLS/paperio" --no-audit --no-fund --loglevel=error \
    @biomejs/biome@2.6.11 typescript@7.1.2
tools=$CI_TOOLS/paperio/node_modules/.bin
"$tools/biome" check --error-on-warnings --indent-style=space --line-width=100 "$player"
"$tools/tsc" --allowJs --checkJs --noEmit --strict --target es2023 --lib es2023,dom "$player"

# Going up from the middle of the board, a player hits the wall on tick 97.
touch "$scratch/screen"
{
    await() {
        for _ in {1..300}; do
            grep -qa "$1" "$scratch/screen" && return
            sleep 0.1
        done
    }
    await "arrow key" && printf '\033[A'
    await "Game over" && printf q
} | script -qefc "stty rows 24 cols 80; '$TSURARA' paperio play --alone --speed 500 \
    --replay '$scratch/game.html'" "$scratch/screen" >/dev/null
expect "you (tick 97: hit the wall)" "$scratch/screen"

chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --user-data-dir="$scratch/profile" --dump-dom "file://$scratch/game.html#40" \
    >"$scratch/page" 2>/dev/null
expect ">40 / 97<" "$scratch/page"
expect ">97 · you: hit the wall<" "$scratch/page"
