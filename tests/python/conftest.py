import os
import re

import pytest
from support import HERE, ROOT, execute, run, wheels


@pytest.fixture(scope="session")
def gpu_problem():
    # Ask cuda.bindings, so that a fault in softcu cannot pass for a missing GPU.
    result = run("from cuda.bindings import driver; assert driver.cuInit(0)[0] == 0", check=False)
    return result.stderr.strip().rpartition("\n")[2] if result.returncode else ""


@pytest.fixture(autouse=True)
def _needs_gpu(request):
    if request.node.get_closest_marker("gpu") and (
        problem := request.getfixturevalue("gpu_problem")
    ):
        setting = os.environ.get("SOFTCU_REQUIRE_GPU", "").lower()
        skip_or_fail = pytest.skip if setting in ("", "0", "false", "no", "off") else pytest.fail
        skip_or_fail(f"no GPU: {problem}")


def build_fake(folder, table, source, soname, without, more_flags):
    """A library with every function of a table. Those that the source lacks just succeed."""
    symbols = re.findall(r"^FUNCTION\((\w+)", (ROOT / "api" / table).read_text(), re.MULTILINE)
    rest = folder / f"rest_of_{source}"
    rest.write_text(
        "const char* last_call;\n"
        + "".join(
            f'__attribute__((weak)) long {name}(void) {{ last_call = "{name}"; return 0; }}\n'
            for name in sorted(set(symbols) - set(without))
        )
    )
    # With less code for each function, softcu would mistake the fake for one of NVIDIA's stubs.
    flags = ["-shared", "-fPIC", "-O1", "-falign-functions=64", f"-Wl,-soname,{soname}"]
    execute("cc", *flags, *more_flags, HERE / "fakes" / source, rest, "-o", folder / soname)


def build_fakes(folder, without, *flags):
    """Returns the variables that lead to the fake driver and NVML, and softcu also to cuFile."""
    build_fake(folder, "cuda_driver.table", "driver.c", "libcuda.so.1", without, flags)
    build_fake(folder, "nvml.table", "nvml.c", "libnvidia-ml.so.1", without, flags)
    build_fake(folder, "cuFile.table", "cufile.c", "libcufile.so.0", without, flags)
    names = "LD_LIBRARY_PATH", "SOFTCU_CUDA_PATH", "SOFTCU_NVML_PATH", "SOFTCU_CUFILE_PATH"
    return dict.fromkeys(names, folder)


@pytest.fixture(scope="session")
def fakes(tmp_path_factory):
    absent = (
        "cuCtxCreate_v4",
        "cuEventElapsedTime_v2",
        "cuStreamGetDevice",
        "nvmlDeviceGetGpuUptime_v1",
    )
    return build_fakes(tmp_path_factory.mktemp("fakes"), absent)


@pytest.fixture(scope="session")
def idle_fakes(tmp_path_factory):
    """Fakes whose functions succeed without touching any argument."""
    return build_fakes(tmp_path_factory.mktemp("idle_fakes"), (), "-DONLY_SUCCEED")


@pytest.fixture(scope="session")
def fake_runtime(fakes, tmp_path_factory):
    """The variables for a runtime that keeps a last error, over the fake driver."""
    folder = tmp_path_factory.mktemp("fake_runtime")
    build_fake(folder, "cudart.table", "runtime.c", "libcudart.so.13", (), ())
    return fakes | {"SOFTCU_CUDART_PATH": folder}


@pytest.fixture(scope="session")
def streaming_fakes(tmp_path_factory):
    """The fakes of tests/lifetimes, which really run the work in their streams."""
    folder = tmp_path_factory.mktemp("streaming_fakes")
    flags = ["-std=c++17", "-shared", "-fPIC", f"-I{wheels(13)}/nvidia/cu13/include"]
    for source, soname in [
        ("driver", "libcuda.so.1"),
        ("runtime", "libcudart.so.13"),
        ("cufile", "libcufile.so.0"),
    ]:
        sources = [ROOT / f"tests/lifetimes/fakes/{source}.cpp", *folder.glob("libcuda.so.1")]
        execute("c++", *flags, f"-Wl,-soname,{soname}", *sources, "-o", folder / soname)
    return dict.fromkeys(["SOFTCU_CUDA_PATH", "SOFTCU_CUDART_PATH", "SOFTCU_CUFILE_PATH"], folder)
