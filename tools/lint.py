"""Runs clang-format, clang-tidy, ruff and mypy on all code, and the checks of structure.py."""

from __future__ import annotations

import argparse
import functools
import json
import os
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rocm_packages
import structure
from api_tables import Api

ROOT = Path(__file__).resolve().parent.parent
TOOLS = Path(sys.executable).parent
DOCS_PYTHON = ROOT / ".deps/docs-venv/bin/python"
SECONDS = 900
FOR_EACH_TABLE = ("link/entry_points.cpp", "link/required.cpp")


def tracked(*patterns: str) -> list[str]:
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns]
    listing = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
    return [name for name in listing.stdout.splitlines() if Path(name).exists()]


def passes(*command: str | Path) -> bool:
    result = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def has_none(breaches: list[str]) -> bool:
    print(*breaches, sep="\n", end="\n" if breaches else "")
    return not breaches


def flags_from_build(build: Path) -> dict[str, list[list[str]]]:
    """Some files are compiled many times. The first and the last of the runtime's cover them."""
    found: dict[str, list[list[str]]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = [word for word in words if word.startswith(("-D", "-I", "-fexceptions"))]
        flags.append("-Wno-return-type-c-linkage")  # As src/CMakeLists.txt has it for Clang
        flags += [f"-isystem{words[at + 1]}" for at, word in enumerate(words) if word == "-isystem"]
        if not entry["file"].endswith(FOR_EACH_TABLE) or "cudart" in entry["command"]:
            found.setdefault(os.path.relpath(entry["file"]), []).append(flags)
    return {name: [every[0], every[-1]][: len(every)] for name, every in found.items()}


@functools.cache
def flags_for_windows() -> list[str]:
    command = ["x86_64-w64-mingw32-g++-posix", "-print-file-name=include/c++"]
    found = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60)
    library = found.stdout.strip()
    googletest = Path("/usr/src/googletest").glob("*/include")
    folders = [library, f"{library}/x86_64-w64-mingw32", *googletest]
    return ["--target=x86_64-w64-mingw32", *(f"-isystem{folder}" for folder in folders)]


def flags_outside_build(name: str) -> list[str]:
    """For other systems' code, and for programs that are built in projects of their own."""
    apis = ["cudart", "nvrtc", "cublas"]
    if name.endswith("libraries.cpp"):
        apis = [overlay.stem for overlay in Path("api").glob("*.overlay")]
    folders = dict.fromkeys(f for api in apis for f in Api(api).include_folders("12.9"))
    flags = ["-Iinclude", *(f"-isystem{folder}" for folder in folders)]
    if "/windows/" in name or "/aarch64/" in name:
        flags += ["-Isrc", "-Itests", '-DFAKES_FOLDER=""']
        flags += flags_for_windows() if "/windows/" in name else []
    elif name.startswith(("tests/fuzz/", "tests/released/")):
        flags += ["-Isrc", "-Itests", '-DROLE=""']
    elif name.startswith("examples/extension/"):
        flags += [f"-isystem{sysconfig.get_path('include')}"]
    elif name.startswith("tests/hip/"):
        flags += ["-D__HIP_PLATFORM_AMD__", f"-isystem{rocm_packages.headers('5.2')}"]
    elif name.endswith("thrust.cu"):
        # Thrust's GPU back end needs nvcc's own headers, and the file itself is plain C++.
        flags += ["-xc++", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP"]
    elif name.endswith(".cu"):
        cuda = "-xcuda --cuda-host-only -nocudainc -nocudalib -include tools/lint_cuda_prelude.hpp"
        flags += [*cuda.split(), "-fgpu-rdc", "--cuda-path=/nowhere"]
    return flags


def is_tidy(build: Path) -> bool:
    known = flags_from_build(build)
    jobs = [
        ["clang-tidy-22", "--quiet", name, "--", *flags, *["-std=c++17"] * (name[-2:] != ".c")]
        for name in tracked("*.cpp", "*.c", "*.cu", ":!python")
        for flags in known.get(name) or [flags_outside_build(name)]
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(lambda job: passes(*job), jobs)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", action="store_true", help="rewrite the files; check nothing")
    parser.add_argument(
        "build", type=Path, help="a folder that is configured with SOFTCU_DEVELOP on"
    )
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    os.chdir(ROOT)
    sources = tracked("*.cpp", "*.hpp", "*.c", "*.h", "*.cu")
    if arguments.format:
        passes(TOOLS / "ruff", "check", "--fix-only")
        return int(
            not passes("clang-format-14", "-i", *sources) or not passes(TOOLS / "ruff", "format")
        )
    checks: dict[str, Callable[[], bool]] = {
        "clang-format": lambda: passes("clang-format-14", "--dry-run", "--Werror", *sources),
        "ruff check": lambda: passes(TOOLS / "ruff", "check"),
        "ruff format": lambda: passes(TOOLS / "ruff", "format", "--check"),
        "mypy": lambda: passes(
            TOOLS / "mypy", "--strict", *Path().glob("tools/*.py"), *Path().glob("bench/*.py")
        ),
        "mypy on the site's tools": lambda: passes(
            TOOLS / "mypy", "--strict", f"--python-executable={DOCS_PYTHON}", "tools/docs"
        ),
        "layers": lambda: has_none(structure.layers_out_of_order(ROOT)),
        "symbol lookups": lambda: has_none(structure.stray_lookups(ROOT)),
        "clang-tidy": lambda: is_tidy(build),
    }
    failed = False
    for name, check in checks.items():
        is_clean = check()
        failed |= not is_clean
        print(f"{name}: {'clean' if is_clean else 'FAILED'}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
