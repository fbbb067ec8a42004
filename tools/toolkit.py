"""Gets a CUDA toolkit to build with.

As a program, it prints a PYTHONPATH for `softcu run --toolkit`: nothing if the machine has a
toolkit, and otherwise a folder with NVIDIA's wheels.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import conda_packages
import nvidia_wheels

RELEASE = "13.0"
PARTS = ["cuda-nvcc", "cuda-crt", "nvvm", "cuda-cccl", "cuda-runtime", "cuda-nvrtc", "cublas"]

# No wheel has a whole nvcc 12.
CONDA_PACKAGES = ["cuda-version=12.9", "cuda-nvcc-impl", "cuda-nvrtc-dev", "cuda-cudart-dev"]


def installed() -> Path | None:
    homes = [os.environ.get("CUDA_PATH"), os.environ.get("CUDA_HOME")]
    roots = [Path(home) for home in homes if home]
    if nvcc := shutil.which("nvcc"):
        roots.append(Path(nvcc).resolve().parent.parent)
    for root in [*roots, Path("/usr/local/cuda")]:
        if (root / "bin/nvcc").exists() and (root / "include/cublas_v2.h").exists():
            return root
    return None


def wheels() -> Path:
    return nvidia_wheels.site_packages("toolkit", RELEASE, PARTS)


def from_wheels(softcu: Path) -> Path:
    """The CUDA_HOME that `softcu env --toolkit` makes from those wheels."""
    variables = {"PYTHONPATH": str(wheels()), "XDG_CACHE_HOME": str(nvidia_wheels.DEPS / "cache")}
    command = [str(softcu), "env", "--toolkit", "--json"]
    made = subprocess.run(command, env=variables, stdout=subprocess.PIPE, check=True, timeout=60)
    return Path(json.loads(made.stdout)["CUDA_HOME"])


def from_conda() -> Path | None:
    """CUDA 12 in a conda environment; None without micromamba."""
    return conda_packages.environment("conda12", CONDA_PACKAGES, "bin/nvcc")


if __name__ == "__main__":
    print("" if installed() else wheels())
