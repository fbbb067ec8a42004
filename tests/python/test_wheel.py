"""What the installed wheel holds: its parts, the command, the stubs and the archives."""

import ast
import graphlib
import json
import os
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest
import softcu
from support import MODULES, ROOT, execute, wheels

PREFIX = Path(softcu.__path__[0])
SCRIPTS = Path(sysconfig.get_path("scripts"))


def test_the_wheel_is_whole():
    assert softcu.features() == dict.fromkeys([*MODULES, "static_runtime", "archives"], True)
    assert "NVIDIA" in (PREFIX / "_static_runtime.license.txt").read_text()


def test_the_bindings_import_each_other_in_no_circle():
    imports = {}
    for file in PREFIX.glob("bindings/*.py"):
        found = [n for n in ast.walk(ast.parse(file.read_text())) if isinstance(n, ast.ImportFrom)]
        names = {alias.name for n in found if n.module == "softcu.bindings" for alias in n.names}
        imports[file.stem] = names | {n.module.removeprefix("softcu.bindings.") for n in found}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("_module") < order.index("_makers") < order.index("driver")


@pytest.mark.parametrize("command", [[SCRIPTS / "softcu"], [sys.executable, "-m", "softcu"]])
def test_command_searches_sys_path(command):
    found = json.loads(execute(*command, "find", "nvrtc", "--json", path=[wheels(12)]).stdout)
    assert found["path"].startswith(str(wheels(12)))
    assert execute(*command, "find", "cutensor", check=False, SOFTCU_DISABLE=1).returncode == 1
    assert execute(*command, "nonsense", check=False).returncode == 2


def test_run_hands_on_the_usual_signals(tmp_path):
    probe = "grep", "SigIgn", "/proc/self/status"
    through = execute(
        SCRIPTS / "softcu", "run", "--", *probe, path=[wheels(13)], XDG_CACHE_HOME=tmp_path
    )
    assert through.stdout == execute(*probe).stdout


def test_stubs_accept_right_calls_and_refuse_wrong_ones(tmp_path):
    (tmp_path / "user.py").write_text(
        f"""\
import softcu.jit, softcu.pathfinder
from softcu.bindings import {", ".join(MODULES)}
status, pointer = driver.cuMemAlloc(8)
name: str = status.name + nvml.device_get_name(0) + softcu.find("nvrtc").path
driver.cuMemcpyHtoD(pointer, b"12345678", 8)
count: int = runtime.cudaGetDeviceProperties(0)[1].multiProcessorCount
driver.cuMemAlloc("8")
driver.cuMemAllok(8)
driver.CUmemLocation().id = b""
"""
    )
    mypy = sys.executable, "-m", "mypy", "--strict", "--no-error-summary"
    errors = execute(*mypy, "user.py", cwd=tmp_path, check=False).stdout.splitlines()
    assert [line.split(":")[1] for line in errors if "error:" in line] == ["7", "8", "9"]

    # Within site-packages mypy keeps quiet about the stubs' own errors.
    package = tmp_path / "softcu"
    package.symlink_to(PREFIX)
    execute(*mypy, "--follow-imports=silent", *(package / "bindings").glob("*.pyi"), cwd=tmp_path)


def test_an_extension_links_softcu_from_the_wheel(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        """cmake_minimum_required(VERSION 3.21)
        project(user LANGUAGES CXX)
        find_package(softcu REQUIRED)
        add_library(user MODULE user.cpp)
        target_link_libraries(user PRIVATE softcu::nvrtc)"""
    )
    (tmp_path / "user.cpp").write_text(
        """#include <nvrtc.h>
        extern "C" int version() {
          int major = 0, minor = 0;
          nvrtcVersion(&major, &minor);
          return major;
        }"""
    )
    headers = wheels(13) / "nvidia" / "cu13" / "include"
    settings = f"-DCMAKE_PREFIX_PATH={PREFIX}", f"-DSOFTCU_CUDA_INCLUDE_DIRS={headers}"
    execute("cmake", "-S", tmp_path, "-B", tmp_path / "build", *settings)
    execute("cmake", "--build", tmp_path / "build")
    code = f"import ctypes; print(ctypes.CDLL('{tmp_path}/build/libuser.so').version())"
    assert execute(sys.executable, "-c", code, path=[wheels(13)]).stdout == "13\n"


def test_a_frozen_application_has_all_of_it(tmp_path):
    (tmp_path / "app.py").write_text(
        """import softcu
from softcu.bindings import nvrtc, runtime
print(softcu.jit.compile("__global__ void k() {}").compiler.path)
print(nvrtc.nvrtcVersion()[1:], runtime.make_cudaExtent(1, 2, 3).depth)
print(softcu.doctor()["probes"][0], softcu.features()["static_runtime"])
softcu.alias_cuda()
print("nvvmVersion" in __import__("cuda.bindings.cynvvm").bindings.cynvvm.__pyx_capi__)
"""
    )
    folder = wheels(12) / "nvidia/cuda_nvrtc/lib"
    names = "libnvrtc.so.12", "libnvrtc-builtins.so.12.9"
    options = ["--exclude-module=numpy", *(f"--add-binary={folder / name}:." for name in names)]
    execute(sys.executable, "-m", "PyInstaller", *options, "app.py", cwd=tmp_path)
    output = execute(tmp_path / "dist/app/app", PATH="", SOFTCU_CUDA_PATH="/no/driver").stdout
    assert output.splitlines() == [
        f"{tmp_path}/dist/app/_internal/libnvrtc.so.12",
        "(12, 9) 3",
        "{'name': 'nvrtc', 'passed': True} True",
        "True",
    ]


def test_the_wheel_passes_auditwheel_and_holds_no_path_of_this_machine():
    wheel = os.environ["SOFTCU_WHEEL"]
    verdict = " ".join(execute(sys.executable, "-m", "auditwheel", "show", wheel).stdout.split())
    assert 'consistent with the following platform tag: "manylinux_' in verdict
    with zipfile.ZipFile(wheel) as archive:
        paths = [str(ROOT).encode(), sys.prefix.encode(), b"pip-build-env"]
        assert [n for n in archive.namelist() if any(p in archive.read(n) for p in paths)] == []
