#!/bin/bash
# Builds the wheel, installs it, and checks it. Arguments go to pytest; PYTHON picks the interpreter.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tests/python/install.sh

PYTHONPATH=tools timeout 900 "$venv/bin/python" - <<'END'
from nvidia_wheels import site_packages

parts = ["cuda-runtime", "cuda-nvrtc", "nvvm", "nvjitlink", "nvfatbin", "cuda-cccl", "cuda-crt"]
site_packages("python-cuda12", "12.9", parts)
site_packages("python-cuda13", "13.0", [*parts, "cufile"])
END

timeout 120 "$venv/bin/mypy" python/softcu
MYPYPATH=tools timeout 120 "$venv/bin/mypy" examples/*.py bench/python/*.py
MYPYPATH=tools timeout 120 "$venv/bin/mypy" python/generate
timeout 900 "$venv/bin/python" -m pytest --timeout 120 -ra tests/python tests/manual "$@"
