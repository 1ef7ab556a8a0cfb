#!/bin/bash
# Installs a build, moves it, and runs this folder's project against it: check.sh BUILD_DIR COMPILER
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$1" --prefix "$scratch/first" >/dev/null
mv "$scratch/first" "$scratch/prefix"
[ -f "$scratch/prefix/share/doc/orrery/README.md" ]
"$(dirname "$0")/../../scripts/check-docs" --links "$scratch/prefix/share/doc/orrery"
cp -RL "$(dirname "$0")" "$scratch/source"
cmake -S "$scratch/source" -B "$scratch/build" -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" -DCMAKE_CXX_COMPILER="$2"
cmake --build "$scratch/build"
ctest --test-dir "$scratch/build" --output-on-failure --no-tests=error
