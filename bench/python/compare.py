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
PEERS = ("cuda-bindings", "cuda-pathfinder")
IMPORT_ROUNDS = 21
BINDINGS = "from {0}.bindings import driver, runtime, nvrtc"
FIRST_USE = (
    "; driver.cuLaunchKernel, driver.CUdevice_attribute, runtime.cudaMalloc, nvrtc.nvrtcVersion"
)


def heading(subject: str) -> None:
    print(f"\n| {subject} | softcu | NVIDIA's | Result |\n|---|---|---|---|")


def report(label: str, ours: float, theirs: float, unit: str) -> None:
    cells = [f"{each:,.{0 if each >= 50 else 1}f} {unit}" for each in (ours, theirs)]
    print(f"| {label} | {' | '.join(cells)} | {ours / theirs:#.2g}x |", flush=True)


def import_milliseconds(statement: str) -> float:
    code = f"import time; t = time.perf_counter(); {statement}; print(time.perf_counter() - t)"
    return 1e3 * float(subprocess.check_output([sys.executable, "-c", code], timeout=60))


def compare_imports(label: str, statement: str) -> None:
    rounds = [
        [import_milliseconds(statement.format(package)) for package in PACKAGES]
        for _ in range(IMPORT_ROUNDS)
    ]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    report(label, ours, theirs, "ms")


def installed_megabytes(distribution: str) -> float:
    files = importlib.metadata.files(distribution) or []
    return sum(os.path.getsize(file.locate()) for file in files if file.suffix != ".a") / 1e6


def compare_calls() -> None:
    times = calls.measure(PACKAGES)
    for name, (ours, theirs) in times.items():
        report(name, ours, theirs, "ns")
    ours, theirs = map(statistics.geometric_mean, zip(*times.values(), strict=True))
    report("geometric mean of the calls", ours, theirs, "ns")


def compare_callbacks() -> None:
    times = callbacks.measure(PACKAGES[1])
    report("a callable in cuLaunchHostFunc", times["direct"], times["ctypes"], "ns")
    report("softcu.callback", times["queued"], times["ctypes"], "ns")


def main() -> None:
    version = importlib.metadata.version
    peers = ", ".join(f"{name} {version(name)}" for name in PEERS)
    print(f"Python {sys.version.split()[0]}, {peers}")
    heading("From Python")
    compare_imports("import pathfinder", "import {0}.pathfinder")
    compare_imports("import driver, runtime, nvrtc", BINDINGS)
    compare_imports("the same, and four names of them", BINDINGS + FIRST_USE)
    sizes = installed_megabytes("softcu"), sum(map(installed_megabytes, PEERS))
    report("installed, without the archives", *sizes, "MB")
    if problem := calls.gpu_problem():
        print(f"The calls are not measured: {problem}")
    else:
        compare_calls()
        compare_callbacks()


if __name__ == "__main__":
    main()
