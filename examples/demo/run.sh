#!/usr/bin/env bash
# Builds and runs the demo: run.sh BUILD, where softcu is installed in BUILD/prefix.
set -euo pipefail
build=$(realpath "$1")

# This finds a toolkit, or makes one of NVIDIA's wheels, and puts its nvcc on PATH.
toolkit=$("$build/prefix/bin/softcu" env --toolkit)
eval "$toolkit"

cmake -S "$(dirname "$0")" -B "$build/demo" -G Ninja --log-level=WARNING \
  -DCMAKE_PREFIX_PATH="$build/prefix" -DCMAKE_CUDA_COMPILER="$CUDA_HOME/bin/nvcc"
cmake --build "$build/demo"
timeout 300 "$build/demo/demo"
