"""What an installed fix costs, and how long a plan takes. It needs no GPU."""

from __future__ import annotations

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import real_packages

IMPORT = "import time; t = time.perf_counter(); import ctranslate2; print(time.perf_counter() - t)"

# ctranslate2's converters import PyTorch if it is there, which would drown the difference.
WITHOUT_TORCH = "import sys; sys.modules['torch'] = None; "


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, timeout=1800)


def seconds_of(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)  # A timeout would make it poll.
    return time.perf_counter() - start


def environment(folder: Path, wheel: Path) -> Path:
    """Gives the interpreter of a new environment that has softcu and the packages."""
    output_of(sys.executable, "-m", "venv", "--without-pip", folder)
    python = folder / "bin/python"
    output_of(sys.executable, "-m", "pip", "--python", python, "install", "--quiet", wheel)
    site = next(folder.glob("lib/python3*/site-packages"))
    for child in real_packages.frameworks().iterdir():
        if child.suffix != ".pth":
            (site / child.name).symlink_to(child)
    return python


def report(label: str, rounds: list[list[float]]) -> None:
    fixed, plain = (1e3 * statistics.median(each) for each in zip(*rounds, strict=True))
    added = 1e3 * statistics.median(first - second for first, second in rounds)
    print(f"| {label} | {fixed:.1f} ms | {plain:.1f} ms | {added:+.1f} ms |")


def main(wheel: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        pythons = [environment(Path(scratch, name), wheel) for name in ("fixed", "plain")]
        output_of(pythons[0], "-m", "softcu", "fix", "ctranslate2")
        print("\n| A fix | With | Without | Result |\n|---|---|---|---|")
        starts = [[seconds_of(each, "-c", "") for each in pythons] for _ in range(301)]
        report("Python's start", starts)
        code = WITHOUT_TORCH + IMPORT
        imports = [[float(output_of(each, "-c", code)) for each in pythons] for _ in range(61)]
        report("`import ctranslate2`", imports)
        planning = pythons[1], "-m", "softcu", "fix", "--dry-run", "torch"
        plan = statistics.median(seconds_of(*planning) for _ in range(9))
        print(f"\n`softcu fix --dry-run torch` takes {plan:.2f} s.")
    print(f"The wheel has {wheel.stat().st_size / 1e6:.2f} MB.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
