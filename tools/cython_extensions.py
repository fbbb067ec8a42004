"""Builds a Cython extension for this interpreter, for the tests and the benchmarks."""

from __future__ import annotations

import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path


def build(
    source: Path, folder: Path, headers: Iterable[Path], *flags: str, in_cpp: bool = False
) -> None:
    """Raises RuntimeError with the compiler's messages. `flags` go to the C or C++ compiler."""
    translated = folder / f"{source.stem}.{'cpp' if in_cpp else 'c'}"
    extension = folder / f"{source.stem}{sysconfig.get_config_var('EXT_SUFFIX')}"
    includes = [f"-I{each}" for each in [sysconfig.get_path("include"), *headers]]
    cython = [sys.executable, "-m", "cython", "-3", "-Werror", *(["--cplus"] if in_cpp else [])]
    compiler = ["c++" if in_cpp else "cc", "-shared", "-fPIC", *flags, *includes]
    for command in (
        [*cython, str(source), "-o", str(translated)],
        [*compiler, str(translated), "-o", str(extension)],
    ):
        result = subprocess.run(command, capture_output=True, text=True, timeout=600)
        if result.returncode != 0:
            raise RuntimeError(result.stdout + result.stderr)
