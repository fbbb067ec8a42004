"""What `softcu build` adds to a link, and what a call through a stand-in costs."""

from __future__ import annotations

import subprocess
import time
from pathlib import Path

from common import HERE, heading, maths_wheels, output_of, report
from linking import MATHS, compare_calls, link

ROUNDS = 15


def milliseconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, timeout=120)
    return (time.perf_counter() - start) * 1000


def compare_links(softcu: Path, what: str, *arguments: str | Path) -> None:
    plain: list[str | Path] = ["g++", *arguments]
    rounds = [(milliseconds(softcu, "build", *plain), milliseconds(*plain)) for _ in range(ROUNDS)]
    own, peer = (min(pair[side] for pair in rounds) for side in (0, 1))
    report(what, f"{own:.0f} ms", f"{peer:.0f} ms", f"{own - peer:+.0f} ms")


def run(build: Path) -> None:
    import toolkit

    folder, softcu = build / "bench", build / "prefix/bin/softcu"
    libraries = maths_wheels() / "nvidia/cu13/lib"
    root = toolkit.installed() or toolkit.from_wheels(softcu)
    empty, small = folder / "empty.o", folder / "small_program.o"
    output_of("g++", "-c", HERE / "empty_program.cpp", "-o", empty)
    output_of(root / "bin/nvcc", "-O2", "-c", HERE / "small_program.cu", "-o", small)
    with_nvrtc: list[str | Path] = [
        "-o",
        folder / "linked",
        small,
        f"-L{libraries}",
        "-l:libnvrtc.so.13",
    ]

    heading("A link", "Without softcu")
    compare_links(softcu, "without CUDA", "-o", folder / "linked", empty)
    compare_links(
        softcu,
        "NVRTC and the static runtime",
        *with_nvrtc,
        root / "lib64/libcudart_static.a",
    )
    maths = ["-Wl,--no-as-needed", *(f"-l:lib{name}" for name in MATHS.split())]
    compare_links(
        softcu,
        "NVRTC, the shared runtime and six maths libraries",
        *with_nvrtc,
        "-l:libcudart.so.13",
        *maths,
    )

    # A library that softcu does not know gets stand-ins. This one has no code but the real ones' names,
    # and the loader finds each function in those.
    names = folder / "libuntabled.so"
    real = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-l:libcudart.so.13", "-l:libnvrtc.so.13"]
    calls = [str(next(folder.rglob("calls.cpp.o"))), "-lbenchmark"]
    functions = output_of("nm", "--undefined-only", "--format=just-symbols", calls[0]).split()
    defined = [
        f"-Wl,--defsym={name}=main" for name in functions if name.startswith(("cuda", "nvrtc"))
    ]
    link(
        names,
        "-shared",
        "-fPIC",
        "-Wl,-soname,libuntabled.so",
        HERE / "empty_program.cpp",
        *defined,
    )
    stand_ins = folder / "calls_stand_ins"
    output_of(
        softcu,
        "build",
        "--library",
        "untabled",
        "g++",
        "-o",
        stand_ins,
        *calls,
        names,
        f"-Wl,-rpath,{folder}",
    )
    link(names, "-shared", "-Wl,--no-as-needed", *real)
    direct = link(folder / "calls_direct", *calls, *real)
    compare_calls("A call through a stand-in", stand_ins, direct, libraries)
