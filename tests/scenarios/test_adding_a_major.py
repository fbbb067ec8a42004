"""Adds an invented CUDA 14 to a copy of the tree, by its row and a scan, and edits no code."""

import re
import shutil

import nvidia_wheels
import pytest
from api_tables import Api
from harness import FAKES, copy_of_the_tree, fake_library, link_program, run

pytestmark = pytest.mark.large

ROW = """
CUDA_MAJOR(14,
  DRIVERS("14.0=700"),
  OLDEST_GPU("90"),
  FIRST_VERSIONS("libcufft=13 libcufile=1.30 libcurand=10.9 libcusolver=13 libcusparse=13"),
  WHEEL_FOLDER("cu14"),
  RELEASES("14.0=14.0.0"))
"""
NEWEST = list(nvidia_wheels.RELEASES)[-1]
NO_DRIVER = {"SOFTCU_CUDA_PATH": "/no/driver"}


def publish_cuda_14(deps):
    """Its wheels are the newest real ones, as if fetched. One function of NVRTC's has changed."""
    for kind in "interfaces", "releases":
        (deps / kind).mkdir(parents=True)
    for api in Api("cudart"), Api("nvrtc"):
        for release in api.releases:
            api.include_folders(release)
    for kind in "interfaces", "releases":
        for each in (nvidia_wheels.DEPS / kind).iterdir():
            (deps / kind / each.name).symlink_to(each)
    (deps / "venv").symlink_to(nvidia_wheels.DEPS / "venv")

    parts = ["cuda-nvrtc", "cuda-runtime", "cuda-crt", "cuda-cccl", "cuda-profiler-api"]
    pins = "".join(f"Requires-Dist: nvidia-{part}==14.0.0\n" for part in parts)
    (deps / "releases/14.0.0").write_text(pins)
    for part in parts:
        folder = deps / f"interfaces/nvidia-{part}-14.0.0"
        shutil.copytree(nvidia_wheels.interface(NEWEST, part), folder)
        files = folder / "files.txt"
        files.write_text(re.sub(r"\.so\.\d+", ".so.14", files.read_text()))
    header = deps / "interfaces/nvidia-cuda-nvrtc-14.0.0/include/nvrtc.h"
    changed = re.sub(
        r"nvrtcGetLTOIRSize\((?=nvrtcProgram)", r"\g<0>int flags, ", header.read_text()
    )
    header.write_text(changed)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    tree = copy_of_the_tree(tmp_path_factory.mktemp("major") / "softcu")
    (tree / ".deps").unlink()
    publish_cuda_14(tree / ".deps")
    with (tree / "src/catalog/majors.def").open("a") as rows:
        rows.write(ROW)
    run("make", "tables", "ONLY=nvrtc cudart", cwd=tree)
    run("cmake", "--preset", "check", "-DSOFTCU_INSTALL=ON", cwd=tree)
    targets = ["command", "link13_nvrtc", "link14_nvrtc", "link14_cudart"]
    run("ninja", "-C", tree / "build-check", *(f"softcu_{target}" for target in targets))
    return tree / "build-check"


@pytest.fixture
def cuda_14(tmp_path):
    folder = tmp_path / "site-packages/nvidia/cu14/lib"
    source = """int nvrtcVersion(int* major) { *major = 14; return 0; }
        int nvrtcGetLTOIRSize(int flags, void* program, long* count) { *count = 9; return 0; }"""
    fake_library(folder / "libnvrtc.so.14", source)
    fake_library(folder / "libnvrtc-builtins.so.14.0")
    fake_library(folder / "libcurand.so.10")
    return {"PYTHONPATH": tmp_path / "site-packages"}


PROGRAM = """int main() {{
    int major = 0, minor;
    long count = 0;
    nvrtcVersion(&major, &minor);
    nvrtcGetLTOIRSize({flags}0L, &count);
    printf("%d %ld %s", major, count, softcu_last_error());
}}"""


def test_programs_of_the_old_and_the_new_major_run_on_each_other(build, cuda_14, wheels, tmp_path):
    old = link_program(PROGRAM.format(flags=""), tmp_path / "old", "link13_nvrtc", build=build)
    new = link_program(PROGRAM.format(flags="0, "), tmp_path / "new", "link14_nvrtc", build=build)
    assert run(new, **cuda_14, **NO_DRIVER).stdout.startswith("14 9 ")
    on_14 = run(old, SOFTCU_CUDA_MAJOR=14, **cuda_14, **NO_DRIVER).stdout
    assert re.match("14 0 .* of CUDA 13 cannot be passed to nvrtc 14.* prototype differs", on_14)
    on_13 = run(new, PYTHONPATH=wheels("13.0"), **NO_DRIVER).stdout
    assert re.match("13 0 .* of CUDA 14 cannot be passed to nvrtc 13", on_13)
    assert "-lsoftcu_link14_cudart" in (build / "softcu-cuda14.pc").read_text()


def test_the_new_runtime_needs_no_adapter_for_what_has_not_changed(build, tmp_path):
    source = 'int main() { int version; cudaRuntimeGetVersion(&version); printf("%d", version); }'
    program = link_program(source, tmp_path / "program", "link14_cudart", build=build)
    assert run(program, SOFTCU_CUDART_PATH=FAKES / "13.0", **NO_DRIVER).stdout == "13000"


def test_the_resolver_knows_the_new_majors_wheels_and_driver(build, cuda_14):
    command = build / "bin/softcu", "explain", "curand"
    assert "curand 10 (site-packages), CUDA 14" in run(*command, **cuda_14, **NO_DRIVER).stdout
    too_old = run(*command, "--cuda-major=14", code=1, SOFTCU_CUDA_PATH=FAKES / "driver", **cuda_14)
    assert "update the driver to 700 or newer" in too_old.stdout
