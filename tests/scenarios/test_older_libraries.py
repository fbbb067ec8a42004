"""Code from new headers, on a driver or a library of an older minor."""

import pytest
from api_tables import Api, holds, rows
from harness import FAKES, fake_library, link_program, run

DRIVER = Api("cuda_driver")
NOT_SUPPORTED = 801


def echo(name, count):
    """Prints its name and arguments; an address shows as *."""
    parameters = ", ".join(f"long a{index}" for index in range(count))
    shows = "".join(f"show(a{index});" for index in range(count))
    return f'int {name}({parameters}) {{ printf("{name}"); {shows} printf("; "); return 0; }}\n'


def driver_of(release, folder):
    source = """int printf(const char*, ...);
        static void show(long value) {
          value > 1L << 32 ? printf(" *") : printf(" %d", (int)value); }\n"""
    for name, first, last, _, *parameters in rows(DRIVER.table, "FUNCTION"):
        if holds(first, last, release):
            source += echo(name, "".join(parameters).count(")(") + bool("".join(parameters)))
    return fake_library(folder / "libcuda.so.1", source)


# A location is a type in its low half and a number in its high half.
ON_DEVICE_3, ON_HOST, ON_NUMA_NODE = "0x300000001", "2L", "3L"
ON_R535 = {
    "cuCtxCreate_v4(room, 0L, 4L, 1L)": "cuCtxCreate_v2 * 4 1",
    "cuCtxCreate_v4(room, room, 4L, 1L)": "cuCtxCreate_v2 * 4 1",
    "cuCtxCreate_v4(room, (long[]){7, 2, 0}, 4L, 1L)": "cuCtxCreate_v3 * 7 2 4 1",
    "cuCtxCreate_v4(room, (long[]){0, 0, 7}, 4L, 1L)": NOT_SUPPORTED,
    "cuEventElapsedTime_v2(room, 1L, 2L)": "cuEventElapsedTime * 1 2",
    "cuCtxGetDevice_v2(room, 0L)": "cuCtxGetDevice *",
    "cuCtxSynchronize_v2(5L)": "cuCtxPushCurrent_v2 5; cuCtxSynchronize; cuCtxPopCurrent_v2 *",
    "cuStreamGetCtx_v2(5L, room, room)": "cuStreamGetCtx 5 *",
    "cuStreamGetCtx_v2_ptsz(5L, room, 0L)": "cuStreamGetCtx_ptsz 5 *",
    "cuGraphAddNode_v2(room, 1L, 2L, room, 1L, 3L)": "cuGraphAddNode * 1 2 1 3",
    "cuGraphAddNode_v2(room, 1L, 2L, (long[]){1}, 1L, 3L)": NOT_SUPPORTED,
    "cuGraphAddDependencies_v2(1L, 2L, 3L, 0L, 4L)": "cuGraphAddDependencies 1 2 3 4",
    "cuGraphRemoveDependencies_v2(1L, 2L, 3L, 0L, 4L)": "cuGraphRemoveDependencies 1 2 3 4",
    "cuGraphGetEdges_v2(1L, 2L, 3L, 0L, room)": "cuGraphGetEdges 1 2 3 *",
    "cuGraphNodeGetDependencies_v2(1L, 2L, 0L, room)": "cuGraphNodeGetDependencies 1 2 *",
    "cuGraphNodeGetDependentNodes_v2(1L, 2L, 0L, room)": "cuGraphNodeGetDependentNodes 1 2 *",
    "cuStreamGetCaptureInfo_v3(1L, 2L, 3L, 4L, 5L, 0L, room)": "cuStreamGetCaptureInfo_v2 1 2 3 4 5 *",
    "cuStreamUpdateCaptureDependencies_v2(1L, 2L, 0L, 3L, 1L)": "cuStreamUpdateCaptureDependencies 1 2 3 1",
    "cuLaunchHostFunc_v2(1L, 2L, 3L, 0L)": "cuLaunchHostFunc 1 2 3",
    "cuLaunchHostFunc_v2(1L, 2L, 3L, 1L)": NOT_SUPPORTED,
}
ON_R525 = {
    f"cuMemAdvise_v2(1L, 2L, 3L, {ON_DEVICE_3})": "cuMemAdvise 1 2 3 3",
    f"cuMemAdvise_v2(1L, 2L, 3L, {ON_NUMA_NODE})": NOT_SUPPORTED,
    f"cuMemPrefetchAsync_v2(1L, 2L, {ON_HOST}, 0L, 5L)": "cuMemPrefetchAsync 1 2 -1 5",
    f"cuMemPrefetchAsync_v2_ptsz(1L, 2L, {ON_HOST}, 1L, 5L)": NOT_SUPPORTED,
}
ON_R570 = {
    "cuCtxCreate_v4(room, 0L, 4L, 1L)": "cuCtxCreate_v4 * 0 4 1",
    "cuEventElapsedTime_v2(room, 1L, 2L)": "cuEventElapsedTime_v2 * 1 2",
    "cuMemcpyBatchAsync_v2(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L)": "cuMemcpyBatchAsync 1 2 3 4 5 6 7 * 8",
    "cuMemcpy3DBatchAsync_v2(1L, 2L, 3L, 4L)": "cuMemcpy3DBatchAsync 1 2 * 3 4",
}


@pytest.mark.parametrize(
    ("release", "calls"), [("12.0", ON_R525), ("12.2", ON_R535), ("12.8", ON_R570)]
)
def test_driver_functions_reach_their_older_forms(release, calls, tmp_path):
    body = "".join(f'printf("%d\\n", {call});' for call in calls)
    source = f"long room[8]; int main() {{ {body} }}"
    program = link_program(source, tmp_path / "program", "link_cuda_driver")
    lines = run(program, SOFTCU_CUDA_PATH=driver_of(release, tmp_path)).stdout.splitlines()
    expected = [str(each) if each == NOT_SUPPORTED else f"{each}; 0" for each in calls.values()]
    assert dict(zip(calls, lines, strict=True)) == dict(zip(calls, expected, strict=True))


def test_names_of_a_newer_nvjitlink_work_on_a_real_older_one(wheels, tmp_path):
    source = """int main() { void* linker; char* options[] = {"-arch=sm_80"};
        return __nvJitLinkCreate_12_9(&linker, 1, options) || __nvJitLinkDestroy_12_9(&linker); }"""
    program = link_program(source, tmp_path / "program", "link12_nvJitLink")
    library = next(wheels("12.4").rglob("libnvJitLink.so.12"))
    trace = run(program, SOFTCU_NVJITLINK_PATH=library, SOFTCU_DEBUG=1).stderr
    assert "__nvJitLinkCreate_12_4" in trace


@pytest.mark.parametrize(("release", "expected"), [("12_0", "12000"), ("12_8", "12090")])
def test_a_copy_that_is_new_enough_comes_first(release, expected, wheels, tmp_path):
    source = 'int main() { int number = 0; cudaRuntimeGetVersion(&number); printf("%d", number); }'
    flag = f"-Wl,-u,softcu_built_for_{release}"
    program = link_program(source, tmp_path / "program", "link12_cudart", flag)
    path = f"{FAKES}/12.0:{wheels('12.9')}/nvidia/cuda_runtime/lib"
    assert run(program, LD_LIBRARY_PATH=path, SOFTCU_CUDA_PATH="/no/driver").stdout == expected


@pytest.mark.parametrize(
    ("driver", "expected"),
    [(12090, "ByVersion 1 2 12040 3 4; "), (12020, "EntryPoint 1 2 3 4; ")],
)
def test_entry_points_have_the_prototypes_of_the_programs_release(driver, expected, tmp_path):
    source = f"""int printf(const char*, ...); static void show(long n) {{ printf(" %d", (int)n); }}
        int cudaDriverGetVersion(int* number) {{ *number = {driver}; return 0; }}
        {echo("cudaGetDriverEntryPoint", 4)} {echo("cudaGetDriverEntryPointByVersion", 5)}"""
    library = fake_library(tmp_path / "libcudart.so.12", source)
    caller = "int main() { return cudaGetDriverEntryPoint(1L, 2L, 3L, 4L); }"
    flag = "-Wl,-u,softcu_built_for_12_4"
    program = link_program(caller, tmp_path / "program", "link12_cudart", flag)
    output = run(program, SOFTCU_CUDART_PATH=library, SOFTCU_CUDA_PATH="/no/driver").stdout
    assert output.endswith(expected)
