"""Measures softcu in cuda.bindings' place: a call from Cython, and importing cuda.core."""

from __future__ import annotations

import importlib.metadata
import statistics
import sys
import tempfile
from pathlib import Path

import calls
import compare
import cython_extensions
import nvidia_wheels
import softcu
from softcu.bindings import driver

ROUNDS = 101
REPEATS = 100_000

# nvrtcVersion does next to nothing and needs no GPU, so it shows the layer's own cost.
CALLS = {
    "nvrtcVersion": "cynvrtc.nvrtcVersion(&first, &second)",
    "cuCtxGetDevice": "cydriver.cuCtxGetDevice(&first)",
    "cudaGetDevice": "cyruntime.cudaGetDevice(&first)",
}
HEAD = """
from time import perf_counter_ns
from {package}.bindings cimport cydriver, cynvrtc, cyruntime
"""
LOOP = """
def {0}(int repeats):
    cdef int first, second, failures = 0, index
    start = perf_counter_ns()
    with nogil:
        for index in range(repeats):
            failures += {1} != 0
    return (perf_counter_ns() - start) / repeats, failures
"""


def nanoseconds(package: str, function: str) -> float:
    each, failures = getattr(importlib.import_module(f"calls_{package}"), function)(REPEATS)
    if failures:
        raise RuntimeError(f"{function} fails under {package}")
    return float(each)


def compare_cython_calls(folder: Path) -> None:
    # cuda.bindings' declarations compile only as C++, and with the headers of its own release.
    release = importlib.metadata.version("cuda-bindings").rpartition(".")[0]
    parts = "cuda-runtime", "cuda-nvrtc", "cuda-crt", "cuda-profiler-api"
    headers = [nvidia_wheels.interface(release, part) / "include" for part in parts]
    for package in compare.PACKAGES:
        source = folder / f"calls_{package}.pyx"
        loops = (LOOP.format(*row) for row in CALLS.items())
        source.write_text(HEAD.format(package=package) + "".join(loops))
        cython_extensions.build(source, folder, headers, "-O2", in_cpp=True)
    sys.path.append(str(folder))
    functions = []
    try:
        softcu.load("nvrtc")  # Both packages then call this copy.
        functions.append("nvrtcVersion")
    except softcu.Error as error:
        print(f"nvrtcVersion is not measured: {error.cause}")
    if problem := calls.gpu_problem():
        print(f"The calls that need a GPU are not measured: {problem}")
    else:
        driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])
        functions += ["cuCtxGetDevice", "cudaGetDevice"]
    for function in functions:
        rounds = [[nanoseconds(each, function) for each in compare.PACKAGES] for _ in range(ROUNDS)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        compare.report(f"{function} from Cython", ours, theirs, "ns")


def compare_cuda_core() -> None:
    statements = "import softcu; softcu.alias_cuda(); import cuda.core", "import cuda.core"
    rounds = [
        [compare.import_milliseconds(statement) for statement in statements]
        for _ in range(compare.IMPORT_ROUNDS)
    ]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    compare.report("import cuda.core", ours, theirs, "ms")


def main() -> None:
    if sys.version_info < (3, 11):
        print("cuda.core and the Cython layer are not measured: cuda.core needs Python 3.11")
        return
    compare.heading("In the place of cuda.bindings")
    compare_cuda_core()
    with tempfile.TemporaryDirectory() as scratch:
        compare_cython_calls(Path(scratch))


if __name__ == "__main__":
    main()
