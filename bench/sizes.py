"""How much softcu adds to a program's file."""

from __future__ import annotations

from pathlib import Path

from common import HERE, heading, output_of, report
from linking import link, softcu_flags

GC_SECTIONS = "-Wl,--gc-sections"


def compare(what: str, relinked: Path, direct: Path) -> None:
    own, peer = (each.stat().st_size // 1024 for each in (relinked, direct))
    report(what, f"{own:,} KiB", f"{peer:,} KiB", f"+{own - peer} KiB")


def compare_small_programs(build: Path) -> None:
    relinked, direct = build / "bench/size_relinked", build / "bench/size_direct"
    for source, what in {
        "one_call.cpp": "The smallest: one call to the driver",
        "six_libraries.cpp": "One call into each of six libraries",
    }.items():
        link(relinked, GC_SECTIONS, HERE / source, *softcu_flags(build))
        # This stands for direct linking, since the driver and cuDNN may not be on the machine.
        link(direct, GC_SECTIONS, HERE / source, "-Wl,--unresolved-symbols=ignore-all")
        compare(f"{what}, with `--gc-sections`", relinked, direct)


def compare_demo(build: Path) -> None:
    import toolkit

    softcu = build / "prefix/bin/softcu"
    root = toolkit.installed() or toolkit.from_wheels(softcu)
    nvcc = root / "bin/nvcc"
    demo, relinked, direct = (build / f"bench/demo{end}" for end in (".o", "_relinked", "_direct"))
    output_of(nvcc, "-O2", "-c", HERE.parent / "examples/demo/demo.cu", "-o", demo)
    libraries = [f"-L{root}/lib64", f"-L{root}/lib64/stubs", "-lcuda", "-lnvrtc", "-lcublas"]
    for what, flags in {
        "A typical program, with nvcc's default flags": "-s",
        "The typical program, with `--gc-sections`": "-s,--gc-sections",
    }.items():
        command: list[str | Path] = [nvcc, demo, *libraries, "-Xlinker", flags, "-o"]
        output_of(softcu, "build", *command, relinked)
        output_of(*command, direct)
        compare(what, relinked, direct)


def run(build: Path) -> None:
    heading("Size, stripped", "Linked directly")
    compare_small_programs(build)
    compare_demo(build)
