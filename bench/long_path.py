"""What a long search path costs in system calls, which is what counts on a slow file server."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path

from common import HERE, heading, maths_wheels, output_of, report
from linking import link, softcu_flags

FOLDERS = 300
SONAMES = "libcudart.so.13 libnvrtc.so.13 libcufft.so.12 libcurand.so.10"


def system_calls(program: Path, libraries: int, variables: list[str]) -> int:
    command = ["env", "-i", *variables, str(program), *["call"] * libraries]
    return len(output_of("strace", "-o", "/dev/stdout", *command).splitlines())


def run(build: Path) -> None:
    cuda = maths_wheels() / "nvidia/cu13/lib"
    source = HERE / "four_libraries.cpp"
    relinked = link(build / "bench/four_relinked", source, *softcu_flags(build))
    real = [f"-L{cuda}", *(f"-l:{soname}" for soname in SONAMES.split())]
    direct = link(build / "bench/four_direct", source, *real)
    heading(f"System calls, with {FOLDERS} packages on the paths", "The other")
    with tempfile.TemporaryDirectory() as scratch:
        packages = [Path(scratch, f"package{index}") for index in range(FOLDERS)]
        bins, libs = ([package / name for package in packages] for name in ("bin", "lib"))
        for folder in *bins, *libs:
            folder.mkdir(parents=True)
            # softcu does not keep the listing of a folder that has only just changed.
            os.utime(folder, (0, 0))
        for place, folders in {"first": [cuda, *libs], "last": [*libs, cuda]}.items():
            paths = {"PATH": bins, "LD_LIBRARY_PATH": folders}
            variables = [f"{name}={':'.join(map(str, each))}" for name, each in paths.items()]
            none, one, two, four = (system_calls(relinked, n, variables) for n in (0, 1, 2, 4))
            rows = [
                (
                    "four libraries, against direct linking",
                    four,
                    system_calls(direct, 4, variables),
                ),
                ("the second library, against the first", two - one, one - none),
            ]
            for what, own, peer in rows:
                result = f"{own / peer:.2f}x"
                report(f"CUDA {place}: {what}", f"{own:,}", f"{peer:,}", result)
