"""--toolkit: a CUDA_HOME from wheels or conda."""

import json
from pathlib import Path

import pytest
import toolkit
from building import NO_DRIVER, SOFTCU, build
from harness import assert_free_of_cuda, needed_by, require, run

SYSTEM_PATH = "/usr/bin:/bin"
KERNEL = """#include <cuda.h>
#include <cuda/std/cstdint>
#include <nvrtc.h>
__global__ void k() {}
int main() { int major = 0, minor; k<<<1, 1>>>(); nvrtcVersion(&major, &minor); return cuInit(0) ? major : 0; }
"""


def home_from(*flags, **variables):
    output = run(SOFTCU, "env", "--toolkit", "--json", *flags, PATH=SYSTEM_PATH, **variables).stdout
    return json.loads(output)


def assert_builds_a_kernel(folder, major, **variables):
    (folder / "app.cu").write_text(KERNEL)
    (folder / "Makefile").write_text("app: app.cu\n\tnvcc $< -lcuda -lnvrtc -o $@\n\twhich nvcc\n")
    built = build("make", options=["--toolkit"], cwd=folder, PATH=SYSTEM_PATH, **variables)
    assert "/softcu/toolkits/" in built.stdout and "switched app: cuda, cudart" in built.stderr
    assert_free_of_cuda(folder / "app")
    run(folder / "app", code=major, **variables, **NO_DRIVER)


def test_wheels_get_a_toolkits_layout(wheels):
    variables = home_from("--cuda-major", 12, PYTHONPATH=wheels("12.9"))
    home = Path(variables["CUDA_HOME"])
    assert variables["PATH"] == f"{home}/bin:{SYSTEM_PATH}"
    names = (
        "bin/ptxas include/cuda.h include/crt/host_defines.h include/nvrtc.h lib64/libcudart.so "
    )
    names += "lib/libnvrtc.so.12 lib64/libcudart_static.a nvvm/libdevice/libdevice.10.bc"
    assert [name for name in names.split() if not (home / name).exists()] == []
    # Inside such an environment, it gives the same folder again.
    again = run(
        SOFTCU,
        "env",
        "--toolkit",
        "--json",
        "--cuda-major",
        12,
        PYTHONPATH=wheels("12.9"),
        **variables,
    )
    assert json.loads(again.stdout)["PATH"] == variables["PATH"]


def test_a_program_that_compiles_as_it_runs_can_link_the_driver(wheels, tmp_path):
    source = "#include <cuda.h>\nint nvmlInit_v2(); int main() { nvmlInit_v2(); return cuInit(0); }"
    script = 'cc -xc - -I"$CUDA_HOME/include" -L"$CUDA_HOME/lib64/stubs" -lcuda -lnvidia-ml -o app'
    words = ["run", "--toolkit", "--cuda-major", 12, "sh", "-c", script]
    run(SOFTCU, *words, stdin=source, cwd=tmp_path, PYTHONPATH=wheels("12.9"))
    assert {"libcuda.so.1", "libnvidia-ml.so.1"} <= set(needed_by(tmp_path / "app"))
    stub = Path(
        home_from("--cuda-major", 12, PYTHONPATH=wheels("12.9"))["CUDA_HOME"],
        "lib64/stubs/libcuda.so",
    )
    assert "stub" in run(SOFTCU, "find", "driver", code=1, SOFTCU_CUDA_PATH=stub).stderr


def test_an_installed_toolkit_serves_as_it_is():
    require(toolkit.installed(), "needs a CUDA toolkit", "SOFTCU_REQUIRE_GPU")
    assert home_from(CUDA_HOME=toolkit.installed())["CUDA_HOME"] == str(
        toolkit.installed().resolve()
    )


def test_with_no_toolkit_it_says_what_to_install():
    said = build("true", options=["--toolkit", "--cuda-major", 14], code=1, PATH=SYSTEM_PATH).stderr
    assert "nvcc" in said and "fix:" in said


@pytest.mark.large
def test_only_wheels_build_a_cuda_program(tmp_path):
    assert_builds_a_kernel(tmp_path, 13, PYTHONPATH=toolkit.wheels())


@pytest.mark.large
def test_only_conda_builds_a_cuda_program(tmp_path):
    prefix = toolkit.from_conda()
    require(prefix, "needs micromamba")
    assert_builds_a_kernel(tmp_path, 12, CONDA_PREFIX=prefix)
