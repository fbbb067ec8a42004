"""What a search costs, beside cuda.pathfinder."""

from __future__ import annotations

import re
import statistics
import sys
import tempfile
from pathlib import Path

from common import heading, maths_wheels, output_of, report

# pathfinder has no public call that only locates a library, so dlopen is made to stop the clock.
PATHFINDER = """
import ctypes, os, site, sys, time

class Located(BaseException):
    pass

def stop_at_dlopen(event, arguments):
    if event == "ctypes.dlopen" and str(arguments[0]).startswith(sys.argv[2]):
        raise Located(time.perf_counter(), arguments[0])

site.getsitepackages = lambda *_: [sys.argv[2]]
sys.addaudithook(stop_at_dlopen)
start = time.perf_counter()
try:
    import cuda.pathfinder
    cuda.pathfinder.load_nvidia_dynamic_lib(sys.argv[1])
except Located as located:
    print((located.args[0] - start) * 1e6, located.args[1])
"""


def timed(*command: str | Path, site_packages: Path) -> tuple[float, str]:
    microseconds, path = output_of(*command, PYTHONPATH=site_packages).split(maxsplit=1)
    return float(microseconds), path


def compare_first_find(finder: Path, site_packages: Path) -> None:
    heading("First find, in wheels", "cuda.pathfinder")
    for name in ("cudart", "nvrtc", "cublasLt"):
        commands: list[tuple[str | Path, ...]] = [
            (finder, name),
            (sys.executable, "-c", PATHFINDER, name, site_packages),
        ]
        rounds = [
            [timed(*each, site_packages=site_packages) for each in commands] for _ in range(31)
        ]
        if rounds[0][0][1] != rounds[0][1][1]:
            sys.exit(f"the two found different files: {rounds[0]}")
        own, peer = (statistics.median(pair[side][0] for pair in rounds) for side in (0, 1))
        result = f"1/{peer / own:.0f}"
        report(name, f"{own / 1000:.2f} ms", f"{peer / 1000:.1f} ms", result)


def count_bytes_read(finder: Path, site_packages: Path) -> None:
    heading("Bytes read", "The file")
    library = site_packages / "nvidia/cu13/lib/libcublasLt.so.13"
    for name, what in (("cublasLt", "finding it"), ("cublas", "checking cuBLAS's imports too")):
        tracer = [
            "strace",
            "-o",
            "/dev/stdout",
            "-e",
            "trace=read,pread64,mmap",
            "-P",
            str(library),
        ]
        trace = output_of(*tracer, finder, name, PYTHONPATH=site_packages)
        if "mmap(" in trace:
            sys.exit("the library was mapped, so counting reads says nothing")
        count = sum(map(int, re.findall(r"= (\d+)$", trace, re.MULTILINE)))
        size = library.stat().st_size
        result = f"1/{size / count:.0f}"
        report(f"cuBLASLt, {what}", f"{count / 1024:.0f} KiB", f"{size >> 20} MiB", result)


def compare_growth(finder: Path, site_packages: Path) -> None:
    heading("Packages in site-packages", "A tenth as many")
    times = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for child in site_packages.glob("nvidia*"):
            (folder / child.name).symlink_to(child)
        for count in (100, 1000, 10000):
            for index in range(count):
                (folder / f"package{index}").mkdir(exist_ok=True)
                (folder / f"package{index}-1.0.dist-info").mkdir(exist_ok=True)
            runs = [timed(finder, "nvrtc", site_packages=folder)[0] for _ in range(31)]
            times[count] = statistics.median(runs) / 1000
    for count in (1000, 10000):
        many, few = times[count], times[count // 10]
        report(str(count), f"{many:.2f} ms", f"{few:.2f} ms", f"{many / few:.1f}x")


def run(build: Path) -> None:
    for measure in (compare_first_find, count_bytes_read, compare_growth):
        measure(build / "bin/bench_first_find", maths_wheels())
