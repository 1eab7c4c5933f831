#!/usr/bin/env bash
# Type-checks the workspace for Windows.
set -euo pipefail
source .ci/tools.sh

target=x86_64-pc-windows-msvc
flags=
if [[ ! -d $(rustc --print target-libdir --target $target) ]]; then
    if command -v micromamba >/dev/null; then
        sysroot=$CI_TOOLS/$target
        version=$(rustc --version | cut -d' ' -f2)
        [[ -d $sysroot ]] || micromamba create -q -y -p "$sysroot" -c conda-forge "rust-std-$target=$version"
        flags=--sysroot=$sysroot
    else
        rustup target add $target
    fi
fi
RUSTFLAGS=$flags cargo check --workspace --locked --target $target
