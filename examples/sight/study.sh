#!/bin/bash
# Does patchy food select for longer sight? Usage: study.sh OUT [POPULATIONS [TICKS]]
# If it is cut short, the same command continues it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
populations=${2:-8}
ticks=${3:-5000}
mkdir -p "$1"
cd "$1"

orrery sweep "$here/sight.toml" --replicates "$populations" --ticks "$ticks" --every 100 --out burn-in

orrery sweep --from burn-in --vary fields.grass.patches.cover=1,0.3,0.1,0.03 --ticks $((4 * ticks)) --out forks

for run in burn-in/run-* forks/run-*; do
    if [ ! -f "genomes/$run/grazer.csv" ]; then
        rm -rf exporting
        orrery export "$run" --out exporting --quiet
        mkdir -p "genomes/$(dirname "$run")"
        mv exporting "genomes/$run"
    fi
done

awk -F, 'NR == 1 { print "kinds.descendant.genomes,kinds.ancestor.genomes," $3; next }
    { printf "genomes/forks/run-%04d/grazer.csv,genomes/burn-in/run-%04d/grazer.csv,%s\n", $1, $2, $3 }' \
    forks/runs.csv > pairs.csv
orrery sweep "$here/contest.toml" --design pairs.csv --ticks $((ticks / 5)) --out contests

"${PYTHON:-python3}" "$here/plot.py"
