"""Installs published packages under .deps, for the tests and benchmarks that need the real thing."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

from nvidia_wheels import DEPS, alone, pip, scratch_folder

FRAMEWORKS = [
    "torch==2.16.0",
    "jax[cuda13]==0.10.2",
    "cupy-cuda13x==14.2.0",
    "onnxruntime-gpu==1.32.0",
    "ctranslate2==4.9.5",
    "bitsandbytes==0.51.0",
    "nvidia-curand==10.4.*",
]


def install(name: str, *arguments: str) -> Path:
    folder = DEPS / f"real-{sys.implementation.cache_tag}" / name
    with alone(name), scratch_folder() as scratch:
        if not folder.exists():
            pip("install", "--target", f"{scratch}/site", *arguments)
            folder.parent.mkdir(exist_ok=True)
            shutil.move(f"{scratch}/site", folder)
    return folder


def installed(requirement: str, *options: str) -> Path:
    return install(requirement.replace("==", "-"), *options, requirement)


def frameworks() -> Path:
    """Installs FRAMEWORKS in one folder, with the CUDA 13 wheels that they require: 6 GB."""
    return install("frameworks", "--no-compile", *FRAMEWORKS)
