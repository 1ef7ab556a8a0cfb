#!/bin/sh
# Tests the pages in Chromium, or exits 77 if there is none.
command -v "${CHROMIUM:-chromium}" >/dev/null || { echo "Skipped: there is no Chromium; CHROMIUM may name one."; exit 77; }
exec "$(dirname "$0")/../../scripts/npm-run" test
