#!/usr/bin/env bash
# Whether every dependency resolves for a Pi, on Debian 12's Python and on Debian 13's. Needs `pip install uv`.
set -euo pipefail
cd "$(dirname "$0")/.."
# These have no wheel for a Pi, or none for every Python, and are built there.
built=(--only-binary=:all: --no-binary={llama-cpp-python,lgpio,srt,docopt,jstyleson})
for python in 3.11 3.13; do
    pins=$(uv pip compile -q --no-header --no-annotate --python-version $python --python-platform aarch64-manylinux_2_36 "${built[@]}" pyproject.toml)
    echo "Python $python: $(wc -l <<<"$pins") packages, among them $(grep lgpio <<<"$pins")"
done
