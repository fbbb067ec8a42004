# Builds the wheel and installs it, with its peers and the test tools, into a virtual environment
# under .deps. Source this from the repository's root; it sets $venv and $wheel_build.
python=${PYTHON:-python3}
tag=$("$python" -c 'import sys; print(sys.implementation.cache_tag)')
venv=$PWD/.deps/python-venv-$tag
wheel_build=$PWD/build-wheel/$tag
pip() { timeout 900 "$venv/bin/python" -m pip --quiet --disable-pip-version-check "$@"; }

[ -x "$venv/bin/python" ] || "$python" -m venv "$venv"
pip install -r tests/python/requirements.txt
rm -rf "$wheel_build/dist"
pip wheel --no-deps --wheel-dir "$wheel_build/dist" --config-settings "build-dir=$wheel_build" .
pip install --no-deps --force-reinstall "$wheel_build"/dist/softcu-*.whl
