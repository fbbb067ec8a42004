#!/bin/bash
# Measures the Python package beside cuda.pathfinder and cuda.bindings. The calls need a GPU.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/python/install.sh
timeout 600 "$venv/bin/python" bench/python/compare.py
PYTHONPATH=tools timeout 900 "$venv/bin/python" bench/python/in_place.py
PYTHONPATH=tools timeout 3000 "$venv/bin/python" bench/python/fixes.py "$SOFTCU_WHEEL"

# Scaling over threads needs a Python without the GIL.
PYTHON=$(PYTHONPATH=tools "$venv/bin/python" -c 'from wheel_targets import TARGETS
print(TARGETS["cp314t-manylinux_2_28_x86_64"].interpreter())')
. tests/python/install.sh
timeout 600 "$venv/bin/python" bench/python/threads.py
