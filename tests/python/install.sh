# Builds the wheel and installs it, with its peers and the test tools, into a virtual environment
# under .deps. Source this from the repository's root; it sets $venv and SOFTCU_WHEEL.
python=${PYTHON:-python3}
abi=$("$python" -c 'import sys; print("cp{}{}".format(*sys.version_info) + sys.abiflags)')
venv=$PWD/.deps/python-venv-$abi
pip() { timeout 900 "$venv/bin/python" -m pip --quiet --disable-pip-version-check "$@"; }

[ -x "$venv/bin/python" ] || "$python" -m venv "$venv"
pip install -r tests/python/requirements.txt
if command -v micromamba >/dev/null; then
  tools/setup.sh python
  .deps/venv/bin/python tools/wheels.py "$abi-manylinux_2_28_$(uname -m)" >&2
  SOFTCU_WHEEL=$(echo "$PWD"/dist/softcu-*-"$abi"-manylinux_2_28_"$(uname -m)".whl)
else
  # Without the sysroot, the wheel is for this machine alone.
  rm -rf "build-wheel/$abi/dist"
  pip wheel --no-deps --wheel-dir "build-wheel/$abi/dist" --config-settings "build-dir=build-wheel/$abi" .
  SOFTCU_WHEEL=$(echo "$PWD/build-wheel/$abi"/dist/softcu-*.whl)
fi
export SOFTCU_WHEEL
pip install --no-deps --force-reinstall "$SOFTCU_WHEEL"
