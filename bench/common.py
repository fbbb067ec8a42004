from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tools"))


def output_of(*command: str | Path, **variables: str | Path) -> str:
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, text=True, check=True, timeout=900
    ).stdout


def report(what: str, own: str, peer: str, result: str) -> None:
    print(f"| {what} | {own} | {peer} | {result} |", flush=True)


def heading(subject: str, peer: str) -> None:
    print()
    report(subject, "softcu", peer, "Result")
    print("|---|---|---|---|")


def maths_wheels() -> Path:
    """CUDA 13's runtime, NVRTC and six maths libraries, in a site-packages folder."""
    import nvidia_wheels

    parts = "cuda-runtime cuda-nvrtc cublas cufft curand cusolver cusparse nvjitlink"
    return nvidia_wheels.site_packages("bench", "13.0", parts.split())
