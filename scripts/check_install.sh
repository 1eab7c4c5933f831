#!/usr/bin/env bash
# Installs the last commit in the two ways that users can, and uses each binary from another folder.
# Usage: scripts/check_install.sh [git] [crates]
set -euo pipefail

repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$work"' EXIT
# New, so that no earlier build can pass for this commit's, and shared by the two ways.
export CARGO_TARGET_DIR=$work/target

install_git() {
    cargo install --locked --root "$work/git" --git "file://$repository" tsurara
}

# The crates are not in a registry yet, so their unpacked packages stand in for it.
install_crates() {
    git clone -q "$repository" "$work/clone"
    cargo package --workspace --no-verify --locked --manifest-path "$work/clone/Cargo.toml" \
        --target-dir "$work/packed"
    rm -rf "$work/clone"
    mkdir "$work/unpacked"
    local crate folder name patches=()
    for crate in "$work"/packed/package/*.crate; do
        tar xzf "$crate" -C "$work/unpacked"
    done
    for folder in "$work"/unpacked/tsurara-[a-z]*; do
        name=$(basename "${folder%-*}")
        patches+=(--config "patch.crates-io.$name.path='$folder'")
    done
    cargo install --root "$work/crates" --path "$work"/unpacked/tsurara-[0-9]* "${patches[@]}"
}

use() {
    local tsurara=$1 address=
    cd "$(mktemp -d -p "$work")"
    printf 'position startpos z3Z3\ngo byoyomi 1000\n' | "$tsurara" | grep 'info string book'
    "$tsurara" selfplay --games 1 --nodes 500 --out games --kif | grep Endings
    "$tsurara" analyze games/kif --nodes 500 --out report >/dev/null
    [[ -n $(find report -name '*.html') ]]
    "$tsurara" gui --no-open --port 0 --data-dir saved >address &
    server=$!
    for _ in {1..100}; do
        address=$(grep -om1 'http://[0-9.:]*' address) && break
        sleep 0.1
    done
    curl -fsS --noproxy '*' "$address/" | grep -i '<title>'
    kill "$server"
    server=
}

(($#)) || set -- git crates
for way in "$@"; do
    "install_$way"
    use "$work/$way/bin/tsurara"
    echo "installed from $way: plays, analyses and serves the board"
done
