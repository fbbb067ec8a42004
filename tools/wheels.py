"""Writes the sdist and portable wheels into dist/.

Every wheel is a cross build: this interpreter runs the build, with the target Python's headers. The
wheels of a platform share one build folder, so only the extension is compiled again for each.
"""

from __future__ import annotations

import argparse
import fnmatch
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from nvidia_wheels import DEPS, pip
from wheel_targets import ROOT, TARGETS, Target

BUILD_TOOLS = ["build==1.3.0", "nanobind==3.1.0", "scikit-build-core==1.2.1", "wheel==0.45.1"]
BUILD_SECONDS = 3600


def run_tool(*arguments: str | Path) -> None:
    """Runs a build tool from a fixed folder. A new path each time would rebuild everything."""
    folder = DEPS / "wheel-tools" / "_".join(BUILD_TOOLS).replace("==", "-")
    if not folder.exists():
        pip("install", "--target", folder, *BUILD_TOOLS)
    variables = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, "-m", *map(str, arguments)]
    if subprocess.run(command, env=variables, timeout=BUILD_SECONDS, check=False).returncode != 0:
        sys.exit(f"{arguments[0]} failed; its own message stands above")


def build(kind: str, folder: Path, *settings: str) -> None:
    options = ["--no-isolation", "--skip-dependency-check", "--outdir", str(folder)]
    run_tool("build", kind, *options, *(f"--config-setting={each}" for each in settings), ROOT)


def build_wheel(target: Target, dist: Path) -> None:
    settings = [f"cmake.define.{name}={value}" for name, value in target.cmake_settings().items()]
    settings += [f"build-dir={ROOT}/build-wheel/{target.platform.tag}", "install.strip=true"]
    with tempfile.TemporaryDirectory(dir=dist) as scratch:
        build("--wheel", Path(scratch), *settings, "cmake.args=--log-level=WARNING")
        tags = ["--python-tag", target.python_tag, "--abi-tag", target.abi_tag]
        tags += ["--platform-tag", target.platform.tag]
        run_tool("wheel", "tags", "--remove", *tags, *Path(scratch).glob("*.whl"))
        for old in dist.glob(f"softcu-*-{target.name}.whl"):
            old.unlink()
        for wheel in Path(scratch).glob("*.whl"):
            wheel.replace(dist / wheel.name)


def main() -> None:
    names = ["sdist", *TARGETS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help=f"of {', '.join(names)}; all by default")
    patterns = parser.parse_args().patterns or ["*"]
    for pattern in patterns:
        if not fnmatch.filter(names, pattern):
            parser.error(f"{pattern} matches none of {', '.join(names)}")
    dist = ROOT / "dist"
    dist.mkdir(exist_ok=True)
    for name in names:
        if any(fnmatch.fnmatch(name, pattern) for pattern in patterns):
            build("--sdist", dist) if name == "sdist" else build_wheel(TARGETS[name], dist)


if __name__ == "__main__":
    main()
