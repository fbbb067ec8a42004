"""Prints softcu's cost as a ratio to that of its peers, measured in turns in one run."""

from __future__ import annotations

import importlib.metadata
import os
import statistics
import subprocess
import sys

import callbacks
import calls

PACKAGES = ("softcu", "cuda")
IMPORT_ROUNDS = 21
BINDINGS = "from {0}.bindings import driver, runtime, nvrtc"
FIRST_USE = (
    "; driver.cuLaunchKernel, driver.CUdevice_attribute, runtime.cudaMalloc, nvrtc.nvrtcVersion"
)


def report(label: str, ours: float, theirs: float, unit: str, target: float | None) -> None:
    ratio = ours / theirs
    verdict = (
        "" if target is None else f"at most {target}: {'met' if ratio <= target else 'MISSED'}"
    )
    print(f"{label:34}{ours:10.2f}{theirs:10.2f} {unit:3}{ratio:7.3f}  {verdict}", flush=True)


def import_milliseconds(statement: str) -> float:
    code = f"import time; t = time.perf_counter(); {statement}; print(time.perf_counter() - t)"
    return 1e3 * float(subprocess.check_output([sys.executable, "-c", code], timeout=60))


def compare_imports(label: str, statement: str, target: float | None) -> None:
    rounds = [
        [import_milliseconds(statement.format(package)) for package in PACKAGES]
        for _ in range(IMPORT_ROUNDS)
    ]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    report(label, ours, theirs, "ms", target)


def installed_megabytes(distribution: str) -> float:
    files = importlib.metadata.files(distribution) or []
    return sum(os.path.getsize(file.locate()) for file in files if file.suffix != ".a") / 1e6


def compare_calls() -> None:
    times = calls.measure(PACKAGES)
    for name, (ours, theirs) in times.items():
        report(name, ours, theirs, "ns", 0.55 if name == "launch, 16 arguments" else 1)
    ours, theirs = map(statistics.geometric_mean, zip(*times.values(), strict=True))
    report("geometric mean of the calls", ours, theirs, "ns", 0.65)


def compare_callbacks() -> None:
    times = callbacks.measure(PACKAGES[1])
    report("a callable in cuLaunchHostFunc", times["direct"], times["ctypes"], "ns", 1)
    report("softcu.callback", times["queued"], times["ctypes"], "ns", 1)


def main() -> None:
    version = importlib.metadata.version
    peers = ", ".join(f"{name} {version(name)}" for name in ("cuda-bindings", "cuda-pathfinder"))
    print(f"Python {sys.version.split()[0]}, {peers}")
    print(f"{'':34}{'softcu':>10}{'peer':>10}{'ratio':>11}")
    compare_imports("import pathfinder", "import {0}.pathfinder", 0.06)
    compare_imports("import driver, runtime, nvrtc", BINDINGS, 0.06)
    compare_imports("the same, and four names of them", BINDINGS + FIRST_USE, None)
    sizes = installed_megabytes("softcu"), installed_megabytes("cuda-bindings")
    report("installed, without the archives", *sizes, "MB", 0.25)
    if problem := calls.gpu_problem():
        print(f"The calls are not measured: {problem}")
    else:
        compare_calls()
        compare_callbacks()


if __name__ == "__main__":
    main()
