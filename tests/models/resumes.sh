#!/bin/sh
# resumes.sh MODEL: a model's own program resumes and forks to the statistics and digest of an unbroken run.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"$1" run --ticks 45 --quiet --out whole
"$1" run --ticks 23 --keep-every 15 --quiet --out resumed
"$1" fork resumed --at 15 --ticks 45 --quiet --out forked
"$1" resume resumed --ticks 45 --threads 1 --quiet
for run in resumed forked; do
    cmp whole/stats.csv "$run/stats.csv"
    grep -F "$(grep '"digest"' whole/run.json)" "$run/run.json"
done
