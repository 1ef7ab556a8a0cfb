#!/bin/bash
# Runs the main job outside the checkout from each kind of package, and wants one digest: check.sh BUILD_DIR PYTHON
# The last two kinds build the committed main from a git URL, which takes minutes.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "$1")
python=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

digest() { "$1" run "$2/meadow.toml" --ticks 300 2>/dev/null | grep digest; }
wanted=$(digest "$build/bin/orrery" "$checkout/scenarios")
expect() {
    [ "$(digest "$2" "$3")" = "$wanted" ] || { echo "FAILED: $1" >&2; exit 1; }
    echo "$1: the same digest"
}
expect_from_pip() {
    "$python" -m pip install --quiet --no-build-isolation --no-deps --no-index --target "$1" "$2"
    PYTHONPATH=$scratch/$1 expect "$1" "$1/bin/orrery" "$1/orrery/scenarios"
}

dpkg-deb --extract "$checkout"/build/dist/orrery_*.deb deb
expect deb deb/usr/bin/orrery deb/usr/share/orrery/scenarios
expect_from_pip wheel "$checkout"/build/dist/orrery-*.whl
expect_from_pip git "git+file://$checkout"

cmake -S "$checkout/tests/packages/fetched" -B fetched -G Ninja -DCMAKE_BUILD_TYPE=Release --log-level=WARNING \
    -DORRERY_GIT_URL="file://$checkout"
cmake --build fetched --target schelling orrery >/dev/null
fetched/schelling run --quiet
expect FetchContent fetched/_deps/orrery-build/bin/orrery fetched/_deps/orrery-src/scenarios
