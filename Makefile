# Each target installs what it needs: system packages with apt, and the rest under .deps.
PYTHON := .deps/venv/bin/python
JOBS ?= $(shell nproc)
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(JOBS)

.PHONY: release demo develop gpu-programs test test-cross fuzz lint format bench tables clean

release:
	tools/setup.sh build
	cmake --preset release --log-level=WARNING
	cmake --build --preset release

demo: release
	examples/demo/run.sh build-release "$$($(PYTHON) tools/toolkit.py)"

develop:
	tools/setup.sh develop
	cmake --preset develop --log-level=WARNING
	cmake --build --preset develop

gpu-programs: develop
	$(PYTHON) tests/gpu/build.py build-develop

test: gpu-programs
	bash tests/python/run.sh -q
	ctest --preset develop --parallel $(JOBS)

test-cross:
	tools/test_cross.sh $(JOBS)

fuzz:
	tools/setup.sh develop
	$(PYTHON) tests/fuzz/run.py build-fuzz --seconds 600

lint: gpu-programs
	$(PYTHON) tools/lint.py build-develop
	bash tests/python/tidy.sh

format:
	tools/setup.sh develop
	$(PYTHON) tools/lint.py --format build-develop

bench: develop
	$(PYTHON) bench/run.py build-develop
	bash bench/python/run.sh

tables: develop
	$(PYTHON) tools/update_tables.py --scanner build-develop/bin/softcu-scan
	$(PYTHON) tools/version_matrix.py > docs/versions-table.md

clean:
	rm -rf build-release build-develop build-windows build-aarch64 build-fuzz build-wheel
