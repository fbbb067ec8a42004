#!/usr/bin/env bash
# Builds and runs the demo: run.sh BUILD TOOLKIT, where softcu is installed in BUILD/prefix.
set -euo pipefail
build=$(realpath "$1")
toolkit=$2

cmake -S "$(dirname "$0")" -B "$build/demo" -G Ninja --log-level=WARNING \
  -DCMAKE_PREFIX_PATH="$build/prefix" -DCMAKE_CUDA_COMPILER="$toolkit/bin/nvcc"
cmake --build "$build/demo"
# A toolkit that was fetched into a local folder is on none of the usual paths.
CUDA_PATH=$toolkit timeout 300 "$build/demo/demo"
