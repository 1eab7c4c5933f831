#!/usr/bin/env bash
# Lints the shell scripts and the Python, and checks the Python's types.
set -euo pipefail
source .ci/tools.sh

need_debian shellcheck
git ls-files -z .ci/run '*.sh' '*.sbatch' | xargs -0 shellcheck --external-sources

need_python ruff==0.17.8 mypy==2.5.0
mapfile -d '' python < <(git ls-files -z '*.py')
ruff check "${python[@]}"
ruff format --check "${python[@]}"
mypy --strict --ignore-missing-imports --scripts-are-modules "${python[@]}"
