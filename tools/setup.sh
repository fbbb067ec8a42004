#!/usr/bin/env bash
# Installs what a make target needs and the machine lacks. The argument is one of the cases below.
set -euo pipefail
cd "$(dirname "$0")/.."

missing=()
need_program() { command -v "$1" >/dev/null || missing+=("$2"); }
need_file() { compgen -G "$1" >/dev/null || missing+=("$2"); }

for_unit_tests() { need_file /usr/include/gmock/gmock.h libgmock-dev; }

for_scanner() {
  need_file '/usr/lib/llvm-*/include/clang-c/Index.h' libclang-dev
  # CUDA's interop headers include these.
  need_file /usr/include/GL/gl.h libgl-dev
  need_file /usr/include/EGL/egl.h libegl-dev
  need_file /usr/include/vdpau/vdpau.h libvdpau-dev
}

for_scenarios() {
  need_program git git
  need_program pkg-config pkg-config
  need_program clang++-14 clang-14
  need_file '/usr/lib/llvm-14/lib/clang/*/lib/linux/libclang_rt.fuzzer-*' libclang-rt-14-dev
  need_program strace strace
  # softcu build is tried with each of these.
  need_program ld.lld-14 lld-14
  need_program mold mold
  need_program meson meson
  need_program automake automake
  need_program libtoolize libtool
  need_program cargo cargo
  need_program go golang-go
  need_program mpirun openmpi-bin
  python3 -c 'import os, sys, sysconfig
sys.exit(not os.path.exists(sysconfig.get_path("include") + "/Python.h"))' || missing+=(python3-dev)
  need_file /usr/include/benchmark/benchmark.h libbenchmark-dev
}

for_windows() {
  need_program x86_64-w64-mingw32-g++-posix g++-mingw-w64-x86-64-posix
  need_file /usr/src/googletest/googlemock googletest
}

need_program g++ g++
need_program cmake cmake
need_program ninja ninja-build
if [ "$1" != check ]; then
  need_program python3 python3
  python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
fi
case "$1" in
  build | python) ;;
  check) for_unit_tests ;;
  scan) for_scanner ;;
  develop) for_unit_tests; for_scanner; for_scenarios ;;
  docs) for_unit_tests; need_program doxygen doxygen ;;  # The preset `check` needs GoogleTest.
  lint)
    need_program clang-format-14 clang-format-14
    need_program clang-tidy-22 clang-tidy-22
    for_windows  # clang-tidy reads the code for Windows with its headers.
    ;;
  cross)
    for_windows
    need_file /usr/lib/wine/wine64 wine64
    need_program aarch64-linux-gnu-g++ g++-aarch64-linux-gnu
    need_program qemu-aarch64 qemu-user
    ;;
  *) echo "usage: $0 build|python|check|scan|develop|docs|lint|cross" >&2; exit 2 ;;
esac

if [ ${#missing[@]} -gt 0 ]; then
  if ! command -v apt-get >/dev/null; then
    echo "error: install your distribution's packages for: ${missing[*]}" >&2
    exit 1
  fi
  as_root=(env DEBIAN_FRONTEND=noninteractive timeout 900)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

make_venv() { [ -x "$1/bin/pip" ] || python3 -m venv "$1"; }

# Installs a requirements file into a virtual environment, unless that file is what it last got.
install_requirements() {
  make_venv "$1"
  cmp -s "$2" "$1/requirements.txt" && return
  timeout 900 "$1/bin/python" -m pip install --quiet --disable-pip-version-check -r "$2"
  cp "$2" "$1/requirements.txt"
}

case "$1" in
  check | docs) ;;
  build | cross) make_venv .deps/venv ;;
  *) install_requirements .deps/venv tools/requirements.txt ;;
esac
# mypy checks tools/docs against Sphinx's own types, so lint needs this environment too.
if [[ "$1" =~ docs|lint ]]; then
  install_requirements .deps/docs-venv tools/docs/requirements.txt
fi
