#!/usr/bin/env bash
# The time and the bytes from a clone to the first answer, with cold caches. Debian's own packages are not counted.
#     benchmarks/first_answer.sh REVISION FOLDER [ARGUMENTS FOR scripts/run]
# FOLDER must be new, and is left. The bytes are all that this machine received, so keep it quiet meanwhile.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
mkdir "$2" && cd "$2"
export XDG_CACHE_HOME=$PWD/cache PIP_CACHE_DIR=$PWD/cache/pip MYNAH_HOME=$PWD/home MYNAH_MODELS=$PWD/models
received() { awk -F '[: ]+' '/:/ { sub(/^ +/, ""); if ($1 != "lo") sum += $2 } END { printf "%.0f", sum }' /proc/net/dev; }
report() { echo "$1: $SECONDS s, $((($(received) - before) / 1000000)) MB downloaded, $(du -sm models | cut -f 1) MiB of models"; }

before=$(received) SECONDS=0
git clone --quiet "$project" clone && git -C clone checkout --quiet "$1"
printf '%s\n' "the spare key is under the blue pot" "where is the spare key" |
    clone/scripts/run "${@:3}" 2>log | tee -a replies | grep --line-buffered -i 'blue pot' |
    { read -r _ && read -r answer && report "\"$answer\""; }
if [[ -d models/.postponed ]]; then
    while clone/.venv/bin/mynah status | grep 'Still to set up' | grep -qv failed; do sleep 10; done
    report "The slow parts have ended"
    clone/.venv/bin/mynah status
fi
