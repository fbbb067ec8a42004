"""The bindings on NVIDIA's real libraries of CUDA 12 and 13, as far as those run without a GPU."""

import pytest
from support import MODULES, WITHOUT_SHARED_RUNTIME, execute, run, scenario, wheels

MAJORS = pytest.mark.parametrize("major", [12, 13])
MAPPED = 'open("/proc/self/maps").read()'


@MAJORS
def test_compilers_give_what_they_give_under_cuda_bindings(major):
    ours, theirs = (
        scenario("compilers", name, path=[wheels(major)]) for name in ("softcu", "cuda")
    )
    assert ours[0].startswith(f"nvrtc ('NVRTC_SUCCESS=0', {major}, ")
    assert ours == theirs


def test_outputs_without_a_length_are_checked_against_their_size():
    run(
        """
        import pytest
        from softcu.bindings import nvfatbin, nvrtc
        program = nvrtc.nvrtcCreateProgram(b"__global__ void f() {}", b"f.cu", 0, [], [])[1]
        nvrtc.nvrtcCompileProgram(program, 0, [])
        size = nvrtc.nvrtcGetPTXSize(program)[1]
        for short in bytearray(size - 1), None:
            with pytest.raises(ValueError, match=f"'ptx' has .* bytes, but needs {size}"):
                nvrtc.nvrtcGetPTX(program, short)
        with pytest.raises(ValueError, match="'buffer' has 1 bytes"):
            nvfatbin.get(nvfatbin.create([], 0), bytearray(1))
        assert nvrtc.nvrtcGetProgramLogSize(program) == (0, 1)
        nvrtc.nvrtcGetProgramLog(program, b" ")
        assert bytes([32])[0] == 32
        """,
        path=[wheels(13)],
    )


def test_real_cufile(tmp_path):
    run(
        """
        from softcu.bindings import cufile
        assert cufile.get_version() == 1150
        key = cufile.SizeTConfigParameter.PROPERTIES_MAX_DIRECT_IO_SIZE_KB
        cufile.set_parameter_size_t(key, 2048)
        assert cufile.get_parameter_size_t(key) == 2048
        key = cufile.StringConfigParameter.LOGGING_LEVEL
        cufile.set_parameter_string(key, "WARN")
        assert cufile.get_parameter_string(key, 64) == "WARN"
        """,
        path=[wheels(13)],
        cwd=tmp_path,
    )


def test_importing_loads_nothing():
    run(
        f"""
        import sys
        before = set(sys.modules)
        import softcu, softcu.pathfinder
        from softcu.bindings import {", ".join(MODULES)}
        driver.cuInit, runtime.cudaDeviceProp(), softcu.features()
        new = set(sys.modules) - before
        assert {{name.partition(".")[0] for name in new}} <= {{"softcu", "__future__", "atexit"}}
        assert "softcu.jit" not in new
        assert not any(name in {MAPPED} for name in ("libcu", "libnv", "_static_runtime"))
        """,
        path=[wheels(13)],
    )


@pytest.mark.parametrize(("major", "version"), [(12, 12090), (13, 13000)])
def test_the_runtime_is_the_wheels_and_has_cuda_13s_calls(major, version):
    run(
        f"""
        from softcu.bindings import runtime as r
        assert r.cudaRuntimeGetVersion() == r.getLocalRuntimeVersion() == (0, {version})
        assert r.cudaCreateChannelDesc(8, 16, 0, 0, 1)[1].y == 16
        # Under CUDA 12 the first is adapted and the second renamed. Unserved, they would give 801.
        assert r.cudaGetDeviceProperties(99)[0] != r.cudaError_t.cudaErrorNotSupported
        assert r.cudaGraphGetEdges(0)[0] != r.cudaError_t.cudaErrorNotSupported
        assert "{wheels(major)}" in {MAPPED} and "_static_runtime" not in {MAPPED}
        """,
        path=[wheels(major)],
    )


def test_a_runtime_that_is_newer_than_the_tables_is_passed_over(tmp_path):
    source = tmp_path / "runtime.c"
    source.write_text('asm(".text; .skip 65536"); int cudaRuntimeGetVersion(void) { return 1; }')
    execute("cc", "-shared", "-fPIC", source, "-o", tmp_path / "libcudart.so.97")
    run(
        """
        import softcu
        from softcu.bindings import runtime
        assert softcu.find("cudart").cuda_major == 97
        assert runtime.cudaRuntimeGetVersion() == (0, 13000)
        """,
        path=[wheels(13)],
        SOFTCU_PATH=tmp_path,
        SOFTCU_CUDA_PATH="/no/driver",
    )


def test_static_runtime_serves_where_no_shared_one_does():
    run(
        f"""
        import ctypes, pytest, softcu
        from softcu.bindings import runtime as r
        assert r.cudaRuntimeGetVersion() == (0, 12090)
        assert r.cudaGetErrorString(2) == (0, b"out of memory")
        assert r.cudaGetDeviceProperties(99)[0] != r.cudaError_t.cudaErrorNotSupported
        assert "_static_runtime" in {MAPPED} and "libcudart" not in {MAPPED}
        assert not hasattr(ctypes.CDLL(None), "cudaMalloc")
        with pytest.raises(softcu.pathfinder.DynamicLibNotFoundError, match="cudart"):
            r.getLocalRuntimeVersion()
        """,
        **WITHOUT_SHARED_RUNTIME,
    )


@pytest.mark.parametrize(
    ("variable", "value"), [("SOFTCU_CUDART_PATH", "/nowhere"), ("SOFTCU_CUDA_MAJOR", "new")]
)
def test_static_runtime_hides_no_mistake(variable, value):
    run(
        f"""
        import pytest, softcu
        with pytest.raises(softcu.Error, match="{variable}"):
            __import__("softcu.bindings.runtime").bindings.runtime.cudaGetDeviceCount()
        """,
        **{variable: value},
    )


def test_disabled():
    run(
        f"""
        import pytest
        from softcu.bindings import driver, nvml, nvrtc, runtime
        from softcu.pathfinder import DynamicLibNotFoundError
        status, count = runtime.cudaGetDeviceCount()
        assert (status.name, count) == ("cudaErrorInsufficientDriver", None)
        assert b"SOFTCU_DISABLE" in runtime.cudaGetErrorString(status)[1]
        for call in lambda: driver.cuInit(0), nvrtc.nvrtcVersion, nvml.init_v2:
            with pytest.raises(DynamicLibNotFoundError, match="unset SOFTCU_DISABLE"):
                call()
        assert not any(name in {MAPPED} for name in ("libcu", "libnv", "_static_runtime"))
        """,
        path=[wheels(13)],
        SOFTCU_DISABLE=1,
    )


def test_a_library_that_turns_up_later_is_used():
    run(
        f"""
        import os, sys, pytest, softcu
        from softcu.bindings import nvrtc
        os.environ["SOFTCU_NVRTC_PATH"] = "/nowhere"
        with pytest.raises(softcu.Error, match="/nowhere"):
            nvrtc.nvrtcVersion()
        del os.environ["SOFTCU_NVRTC_PATH"]
        sys.path.insert(0, "{wheels(12)}")
        assert nvrtc.nvrtcVersion() == (0, 12, 9)
        """
    )


def test_a_runtime_newer_than_the_tables_is_never_called_by_name(tmp_path):
    (tmp_path / "next.c").write_text("int cudaDeviceSynchronize(void) { return 0; }")
    library = tmp_path / "libcudart.so.98"
    execute("gcc", "-shared", "-fPIC", tmp_path / "next.c", "-o", library)
    run(
        """
        import pytest, softcu
        from softcu.bindings import runtime
        with pytest.raises(softcu.Error, match="libcudart.so.98, but the ABI number must be"):
            runtime.cudaDeviceSynchronize()
        assert "libcudart" not in open("/proc/self/maps").read()
        """,
        SOFTCU_CUDART_PATH=library,
        SOFTCU_CUDA_PATH="/no/driver",
    )
