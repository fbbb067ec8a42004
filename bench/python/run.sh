#!/bin/bash
# Measures the Python package beside cuda.pathfinder and cuda.bindings. The calls need a GPU.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/python/install.sh
timeout 600 "$venv/bin/python" bench/python/compare.py
PYTHONPATH=tools timeout 900 "$venv/bin/python" bench/python/in_place.py
timeout 3000 "$venv/bin/python" bench/python/fixes.py "$wheel_build"/dist/softcu-*.whl
