"""The project's own checks must be able to fail."""

from pathlib import Path

import pytest
import structure
from harness import BUILD, run


def write(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("src/link/api.cpp", "return os::find_symbol(handle, name);"),
        ("src/doctor/probes.cpp", 'void* found = ::dlsym(handle, "cuInit");'),
        ("src/cli/main.cpp", "auto* look_up = &dlvsym;"),
        ("src/binder/other.hpp", "GetProcAddress(module, name);"),
        ("src/jit/nvrtc.cpp", "library.symbol(name);"),
        ("src/callback/driver.cpp", "driver->symbol(name);"),
        ("src/cufile/library.cpp", "std::invoke(&Library::symbol, library, name);"),
        ("python/native/runtime.cpp", "softcu_symbol(&library, name);"),
        ("python/softcu/bindings/_module.py", 'load("cudart").symbol(name)'),
    ],
)
def test_a_lookup_outside_bind_and_load_is_found(name, line, tmp_path):
    for allowed in ("src/bind/a.cpp", "src/load/a.cpp", "src/os/a.cpp", "python/native/search.cpp"):
        write(tmp_path, allowed, line)
    write(tmp_path, "src/binary/elf.cpp", "// As dlsym would.\nconst auto found = symbol(index);")
    assert structure.stray_lookups(tmp_path) == []
    write(tmp_path, name, f"\n{line}\n")
    [breach] = structure.stray_lookups(tmp_path)
    assert breach.startswith(f"{name}:2 looks a symbol up")


def test_a_layer_may_use_only_those_before_it(tmp_path):
    write(tmp_path, "src/bind/a.cpp", '#include "load/a.hpp"\n#include "bind/a.hpp"\n')
    assert structure.layers_out_of_order(tmp_path) == []
    write(tmp_path, "src/load/a.cpp", '#include "bind/a.hpp"\n')
    write(tmp_path, "src/misc/a.cpp", "")
    late, unknown = structure.layers_out_of_order(tmp_path)
    assert late == "src/load/a.cpp uses the later layer bind"
    assert unknown.startswith("src/misc/a.cpp is in none of the layers")


@pytest.mark.skipif(
    Path("/dev/nvidiactl").exists() or Path("/dev/dxg").exists(), reason="has a GPU"
)
@pytest.mark.parametrize(("required", "code", "verdict"), [(0, 0, "(Skipped)"), (1, 8, "(Failed)")])
def test_ctest_fails_without_a_gpu_only_if_one_is_required(required, code, verdict, tmp_path):
    # In a folder of its own, this ctest leaves alone the logs of the one that runs this test.
    lines = (BUILD / "tests/CTestTestfile.cmake").read_text().splitlines(keepends=True)
    own = [line for line in lines if not line.startswith("subdirs(")]
    (tmp_path / "CTestTestfile.cmake").write_text("".join(own))
    variables = {"SOFTCU_REQUIRE_GPU": required, "PYTEST_ADDOPTS": "--maxfail=1"}
    result = run("ctest", "-L", "gpu", cwd=tmp_path, code=code, **variables)
    assert f"scenarios.test_gpu {verdict}" in result.stdout
