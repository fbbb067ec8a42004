import pytest
from support import WITHOUT_SHARED_RUNTIME, run, scenario, wheels

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("name", ["driver_memory", "driver_kernels", "runtime_calls", "nvml_calls"])
def test_same_results_as_cuda_bindings(name):
    assert scenario(name, "softcu") == scenario(name, "cuda")


def test_cufile_writes_as_under_cuda_bindings(tmp_path):
    own, peers = (scenario("cufile_transfers", each, cwd=tmp_path) for each in ("softcu", "cuda"))
    assert own == peers


@pytest.mark.parametrize("kind", ["shared", "static"])
def test_runtime_12_gives_the_results_of_13(kind, tmp_path):
    # With one major in a process, NVRTC 13 could not join runtime 12; so it compiles beforehand.
    cubin = tmp_path / "kernels.cubin"
    expected = scenario("runtime_calls", "cuda", KERNELS=cubin)
    options = {"path": [wheels(12)]} if kind == "shared" else WITHOUT_SHARED_RUNTIME
    assert scenario("runtime_calls", "softcu", KERNELS=cubin, RUNTIME=12090, **options) == expected


@pytest.mark.parametrize("switch", ["0", "1"])
def test_per_thread_default_stream(switch):
    result = run(
        """
        from softcu.bindings import driver, runtime
        runtime.cudaSetDevice(0)
        own = int(driver.cuStreamGetId(driver.CU_STREAM_PER_THREAD)[1])
        print(driver.cuStreamGetId(0)[1] == own, runtime.cudaStreamGetId(0)[1] == own)
        """,
        SOFTCU_PER_THREAD_DEFAULT_STREAM=switch,
    )
    assert result.stdout.split() == [str(switch == "1")] * 2


def test_too_few_kernel_parameters_is_an_error():
    assert scenario("too_few_parameters", "softcu") == ["launch ('CUDA_ERROR_INVALID_VALUE=1',)"]


@pytest.mark.parametrize("first", ["torch", "softcu"])
def test_launch_in_pytorchs_stream(first):
    assert scenario("with_torch", first) == ["[6.0, 6.0, 6.0, 6.0]"]


@pytest.mark.parametrize("first", ["torch", "softcu"])
def test_pytorch_is_undisturbed_by_handled_errors(first):
    assert scenario("errors_beside_torch", first) == ["[2.0, 2.0]"]


@pytest.mark.parametrize("library", ["cupy", "cuda.core"])
def test_other_libraries_take_a_softcu_stream(library, tmp_path):
    assert scenario("shared_streams", library, CUPY_CACHE_DIR=tmp_path) == [
        "CUstream",
        "cudaStream_t",
    ]


def test_calls_that_keep_the_gil_never_wait_for_a_callback():
    assert scenario("calls_with_the_gil", "softcu") == [
        "cuMemFree",
        "cuModuleLoadData",
        "cuCtxSynchronize",
        "cuCtxDestroy",
    ]


def test_cupy_runs_on_softcus_pathfinder(tmp_path):
    expected = "[1.0, 3.0, 5.0, 7.0] [[2.0, 3.0], [6.0, 11.0]] 6.0"
    assert scenario("with_cupy", CUPY_CACHE_DIR=tmp_path) == [expected]
