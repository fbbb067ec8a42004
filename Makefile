# Each target installs what it needs: system packages with apt, and the rest under .deps.
# docs/contributing.md says what each kind of test covers, and what it costs.
PYTHON := .deps/venv/bin/python
JOBS ?= $(shell nproc)
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(JOBS)
CTEST := ctest --parallel $(JOBS)

.PHONY: release demo configure develop sanitized gpu-programs check test test-slow test-cross \
  test-full docs fuzz lint format wheels bench tables clean
# The targets share build folders, and each one keeps all cores busy by itself.
.NOTPARALLEL:

release:
	tools/setup.sh build
	cmake --preset release --log-level=WARNING
	cmake --build --preset release

demo: release
	PYTHONPATH="$$($(PYTHON) tools/toolkit.py)" examples/demo/run.sh build-release

configure:
	tools/setup.sh develop
	cmake --preset develop --log-level=WARNING

develop: configure
	cmake --build --preset develop

sanitized: develop
	cmake --build build-develop --target sanitized

gpu-programs: develop
	$(PYTHON) tests/gpu/build.py build-develop

check:
	tools/setup.sh check
	cmake --preset check --log-level=WARNING
	cmake --build --preset check
	$(CTEST) --preset check

test: develop
	PYTEST_ADDOPTS='-m "not (slow or large or gpu)"' $(CTEST) --preset develop -LE 'slow|gpu'

test-slow: sanitized
	PYTEST_ADDOPTS='-m "slow and not (large or gpu)"' $(CTEST) --preset develop -L 'slow|scenarios' -LE gpu

test-cross:
	tools/test_cross.sh $(JOBS)

test-full: sanitized gpu-programs
	$(CTEST) --preset develop
	$(MAKE) test-cross wheels
	tests/cross/with_wine.sh .deps/venv/bin/pytest -ra tests/wheels

# The command's reference is its --help, and the preset `check` builds the command soonest. To use one
# that you already have, name it, as in `make docs DOCS_COMMAND=build-develop/bin/softcu`.
docs:
	tools/setup.sh docs
ifndef DOCS_COMMAND
	cmake --preset check --log-level=WARNING
	timeout 1200 cmake --build --preset check --target softcu_command
endif
	rm -rf build-docs
	timeout 600 .deps/docs-venv/bin/sphinx-build --quiet --fail-on-warning --conf-dir tools/docs \
	  --define softcu_command="$(or $(DOCS_COMMAND),build-check/bin/softcu)" . build-docs
	@echo "The manual is in build-docs/index.html"

fuzz:
	tools/setup.sh develop
	$(PYTHON) tests/fuzz/run.py build-fuzz --seconds 600

lint: configure
	tools/setup.sh lint
	$(PYTHON) tools/lint.py build-develop
	bash tests/python/tidy.sh

format:
	tools/setup.sh lint
	$(PYTHON) tools/lint.py --format build-develop

# ONLY names some of them, as in `make wheels ONLY="sdist cp312-manylinux*x86_64"`.
wheels:
	tools/setup.sh cross
	set -f; $(PYTHON) tools/wheels.py $(ONLY)

bench: develop
	$(PYTHON) bench/run.py build-develop
	bash bench/python/run.sh

# The scanner is built by itself, since the rest of softcu needs the tables that it is to write.
# ONLY names the libraries to scan, as in `make tables ONLY="cufft curand"`.
tables:
	tools/setup.sh scan
	cmake -S tools/scan -B build-scan -G Ninja --log-level=WARNING
	cmake --build build-scan
	$(PYTHON) tools/update_tables.py --scanner build-scan/bin/softcu-scan $(ONLY)
	$(PYTHON) tools/outputs.py
	$(PYTHON) tools/version_matrix.py > build-scan/versions-table.md
	mv build-scan/versions-table.md docs/versions-table.md

clean:
	rm -rf $(addprefix build-,release develop check scan windows aarch64 fuzz wheel docs) dist
