"""Fetches NVIDIA's wheels for the systems that `make test-cross` emulates."""

from __future__ import annotations

import argparse
from pathlib import Path

import nvidia_wheels

PLATFORMS = {"windows": "win_amd64", "aarch64": "manylinux2014_aarch64"}
RELEASES = ("12.9", "13.0")


def site_packages(system: str, release: str) -> Path:
    parts = ["cuda-nvrtc", "cuda-runtime"]
    return nvidia_wheels.site_packages(f"{system}-{release}", release, parts, PLATFORMS[system])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=PLATFORMS)
    parser.add_argument("release", choices=RELEASES)
    arguments = parser.parse_args()
    print(site_packages(arguments.system, arguments.release), end="")


if __name__ == "__main__":
    main()
