#!/usr/bin/env bash
# Builds the tests for Windows and for Arm Linux, and runs them under Wine and qemu.
set -euo pipefail
cd "$(dirname "$0")/.."
jobs=$1
python=.deps/venv/bin/python

fetch() {
  tools/setup.sh python
  xargs -L1 -P4 $python <<'END'
tools/cuda_headers.py 13.0 cudart nvrtc
tools/cuda_headers.py 12.9 cudart nvrtc
tools/cuda_headers.py 12.2 cudart
tools/cuda_headers.py 12.0 cudart
tools/cuda_headers.py 11.8 cudart
tools/cross_wheels.py windows 13.0
tools/cross_wheels.py windows 12.9
tools/cross_wheels.py aarch64 13.0
tools/cross_wheels.py aarch64 12.9
END
}

# apt keeps only one core busy, so the downloads go on beside it.
tools/setup.sh build
fetch >/dev/null &
tools/setup.sh cross
wait $!

build() {
  cmake --preset "$1" --log-level=WARNING
  cmake --build --preset "$1" --parallel "$jobs"
}

# Wine often waits, so the next build goes on beside it.
build windows
log=build-windows/tests.log
tests/cross/with_wine.sh ctest --preset windows --parallel "$jobs" >$log 2>&1 &
trap wait EXIT
build aarch64
status=0
wait $! || status=$?
cat $log
ctest --preset aarch64 --parallel "$jobs"
exit $status
