"""What the doctor and the comparison cost."""

from __future__ import annotations

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from common import heading, maths_wheels, output_of, report

PEER = "numba-cuda==0.30.4"
SELF_TEST = "from numba.cuda.cudadrv import libs; libs.test()"


def seconds(*command: str | Path, **variables: str | Path) -> float:
    start = time.perf_counter()
    output_of(*command, **variables)
    return time.perf_counter() - start


def compare_doctor(softcu: Path) -> None:
    import nvidia_wheels

    peer = nvidia_wheels.DEPS / PEER
    if not peer.exists():
        nvidia_wheels.pip("install", "--target", peer, PEER)
    heading("The doctor", "numba-cuda's self-test")
    path = f"{maths_wheels()}:{peer}"
    commands: list[tuple[str | Path, ...]] = [
        (softcu, "doctor", "--no-probes"),
        (sys.executable, "-c", SELF_TEST),
    ]
    rounds = [[seconds(*each, PYTHONPATH=path) for each in commands] for _ in range(9)]
    own, other = (statistics.median(pair[side] for pair in rounds) for side in (0, 1))
    report(
        "without probes",
        f"{own * 1000:.0f} ms",
        f"{other * 1000:.0f} ms",
        f"1/{other / own:.0f}",
    )


def cost_of(*command: str | Path, **variables: str | Path) -> tuple[float, float]:
    """Seconds and MiB, whatever its exit code."""
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def examine_torch(softcu: Path) -> None:
    import real_packages

    site = real_packages.frameworks()
    doctor = softcu, "doctor", "torch", "--no-probes"
    commands: list[tuple[str | Path, ...]] = [doctor, (sys.executable, "-c", "import torch")]
    rounds = [[cost_of(*each, PYTHONPATH=site) for each in commands] for _ in range(5)]
    own, other = (sorted(pair[side] for pair in rounds)[2] for side in (0, 1))
    heading("The doctor on PyTorch", "Importing it")
    cells = [f"{taken:.2f} s, {memory:.0f} MiB" for taken, memory in (own, other)]
    report("with its kernels", cells[0], cells[1], f"{own[0] / other[0]:.2f}x")
    with tempfile.NamedTemporaryFile("r") as log:
        cost_of(
            "strace",
            "-e",
            "trace=read,pread64",
            "-s",
            "0",
            "-o",
            log.name,
            *doctor,
            PYTHONPATH=site,
        )
        read = sum(map(int, re.findall(r"= (\d+)$", log.read(), re.MULTILINE))) / 2**20
    files = [each for name in ("torch", "nvidia") for each in (site / name).rglob("*.so*")]
    size = sum(each.stat().st_size for each in files) / 2**20
    report(
        "bytes read, of its libraries",
        f"{read:.0f} MiB",
        f"{size:.0f} MiB",
        f"1/{size / read:.0f}",
    )


def cost_of_comparing(softcu: Path, line: str, count: int) -> tuple[float, float]:
    """Seconds and MiB. One machine in ten differs from all others, which makes the most groups."""
    with tempfile.NamedTemporaryFile("w") as reports:
        for index in range(count):
            reports.write(
                line.replace("libcudart.so", f"libcudart-{index}.so") if index % 10 == 0 else line
            )
        reports.flush()
        start = time.perf_counter()
        child = subprocess.Popen([softcu, "compare", reports.name], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = status
    if status != 0:
        sys.exit("softcu compare failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def run(build: Path) -> None:
    softcu = build / "bin/softcu"
    compare_doctor(softcu)
    examine_torch(softcu)
    heading("Reports compared", "A tenth as many")
    line = output_of(softcu, "doctor", "--no-probes", "--json", PYTHONPATH=maths_wheels())
    few, many = (
        min(cost_of_comparing(softcu, line, count) for _ in range(3)) for count in (1000, 10000)
    )
    cells = [f"{taken:.2f} s, {memory:.0f} MiB" for taken, memory in (many, few)]
    report("10000", cells[0], cells[1], f"{many[0] / few[0]:.1f}x, {many[1] / few[1]:.1f}x")
