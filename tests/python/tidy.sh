#!/bin/bash
# Runs clang-tidy on the extension. It needs no build, only the generator's output and nanobind.
set -euo pipefail
cd "$(dirname "$0")/../.."
python=${PYTHON:-python3}
nanobind=.deps/python-nanobind
generated=build-wheel/tidy

[ -d $nanobind ] || timeout 300 "$python" -m pip --quiet install --target $nanobind nanobind==3.1.0
PYTHONPATH=tools "$python" -B python/generate $generated
headers=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')
find "$PWD/python/native" -name '*.cpp' |
  timeout 900 xargs -P "$(nproc)" -I {} clang-tidy-22 --quiet {} -- \
    -std=c++17 -DSOFTCU_VERSION='""' -Iinclude -Isrc -Iapi -I"$PWD/python/native" -I$generated \
    -isystem "$headers" -isystem $nanobind/nanobind/include
