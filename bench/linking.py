"""What relinking costs a program: for each call, and at start-up."""

from __future__ import annotations

import json
import shlex
from pathlib import Path

from common import HERE, heading, maths_wheels, output_of, report

MATHS = "cublas.so.13 cublasLt.so.13 cufft.so.12 curand.so.10 cusolver.so.12 cusparse.so.12"


def link(output: Path, *inputs: str | Path) -> Path:
    output_of("g++", "-O2", "-s", "-o", output, *inputs)
    return output


def softcu_flags(build: Path) -> list[str]:
    paths = f"{build}/prefix/lib/pkgconfig"
    return shlex.split(output_of("pkg-config", "--libs", "softcu-cuda13", PKG_CONFIG_PATH=paths))


def call_times(program: Path, libraries: Path) -> dict[str, float]:
    flags = ["--benchmark_format=json", "--benchmark_min_time=0.05"]
    runs = json.loads(output_of(program, *flags, SOFTCU_PATH=libraries))["benchmarks"]
    return {run["name"].partition("/")[2]: run["cpu_time"] for run in runs}


def compare_calls(what: str, program: Path, direct: Path, libraries: Path) -> None:
    heading(what, "Linked directly")
    rounds = [[call_times(each, libraries) for each in (program, direct)] for _ in range(15)]
    for name in rounds[0][0]:
        own, peer = (min(pair[side][name] for pair in rounds) for side in (0, 1))
        report(f"`{name}`", f"{own:.2f} ns", f"{peer:.2f} ns", f"{own / peer:.2f}x")


def bridges_from_12(build: Path) -> list[str]:
    """The flags that link a program to the sonames of CUDA 12, behind which lie the bridges."""
    folder = build / "bench/bridges"
    folder.mkdir(exist_ok=True)
    for name in "cudart", "nvrtc":
        (folder / f"lib{name}.so.12").unlink(missing_ok=True)
        (folder / f"lib{name}.so.12").symlink_to(build / f"lib/softcu/bridges/{name}-12.so")
    return [f"-L{folder}", f"-Wl,-rpath,{folder}", "-l:libcudart.so.12", "-l:libnvrtc.so.12"]


def start_ups(build: Path, rounds: int, *programs: Path) -> list[list[float]]:
    lines = output_of(build / "bin/bench_start_up", str(rounds), *programs).splitlines()
    return [[float(word) for word in line.split()] for line in lines]


def compare_start_up(build: Path, relinked: Path, peers: dict[str, Path], direct: Path) -> None:
    heading("Start-up, compared with", "The other program")
    own, *others = start_ups(build, 1000, relinked, *peers.values())
    rows = dict(zip(peers, others, strict=True))
    rows["the same program, linked directly to six maths libraries"] = start_ups(build, 15, direct)[
        0
    ]
    for name, (time, memory) in rows.items():
        report(
            name,
            f"{own[0]:.0f} us, {own[1] / 1024:.1f} MiB",
            f"{time:.0f} us, {memory / 1024:.1f} MiB",
            f"{own[0] / time:.3g}x, {(own[1] - memory) / 1024:+.1f} MiB",
        )


def run(build: Path) -> None:
    import toolkit

    folder = build / "bench"
    libraries = maths_wheels() / "nvidia/cu13/lib"
    softcu = softcu_flags(build)
    real = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-l:libcudart.so.13", "-l:libnvrtc.so.13"]

    calls = [str(next(folder.rglob("calls.cpp.o"))), "-lbenchmark"]
    direct = link(folder / "calls_direct", *calls, *real)
    relinked_calls = link(folder / "calls_relinked", *calls, *softcu)
    compare_calls("A call", relinked_calls, direct, libraries)
    bridged = link(folder / "calls_bridged", *calls, *bridges_from_12(build))
    compare_calls("A bridged call", bridged, direct, libraries)

    small = folder / "small_program.o"
    nvcc = (toolkit.installed() or toolkit.from_wheels(build / "bin/softcu")) / "bin/nvcc"
    output_of(nvcc, "-O2", "-c", HERE / "small_program.cu", "-o", small)
    relinked = link(folder / "small_relinked", small, *softcu)
    empty = HERE / "empty_program.cpp"
    peers = {
        "an empty C++ program": link(folder / "empty", "-Wl,--no-as-needed", empty),
        "an empty program without libstdc++": link(folder / "bare", "-Wl,--as-needed", empty),
    }
    maths = ["-Wl,--no-as-needed", *real, *(f"-l:lib{name}" for name in MATHS.split())]
    compare_start_up(build, relinked, peers, link(folder / "small_maths", small, *maths))
