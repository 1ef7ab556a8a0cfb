#!/bin/bash
# Runs the sight study small: once whole, and once killed halfway and started again. Usage: check.sh STUDY_SH BIN_FOLDER
set -euo pipefail
export PATH=$2:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export MPLCONFIGDIR=$scratch

"$1" whole 2 500

setsid "$1" cut 2 500 &
study=$!
until [ -f cut/forks/run-0003/run.json ]; do kill -0 $study; sleep 0.002; done
kill -9 -- -$study
wait $study || true
test ! -f cut/result.csv
"$1" cut 2 500

test -s whole/result.png
test "$(wc -l < whole/contests/runs.csv)" = 9
(cd whole && find . -name '*.csv') | while read -r file; do cmp "whole/$file" "cut/$file"; done
