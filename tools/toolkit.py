"""Prints the folder of a CUDA toolkit to build with: the machine's, or one made from wheels."""

import argparse
import os
import shutil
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


def from_wheels() -> Path:
    root = nvidia_wheels.site_packages("toolkit", RELEASE, PARTS) / "nvidia" / "cu13"
    # Wheels lack the links that nvcc and CMake look for.
    links = {root / "lib64": "lib"}
    for library in (root / "lib").glob("*.so.*"):
        links[library.with_name(library.name.partition(".so.")[0] + ".so")] = library.name
    for link, target in links.items():
        if not link.is_symlink():
            link.symlink_to(target)
    return root


def from_conda() -> Path | None:
    """CUDA 12 in a conda environment; None without micromamba."""
    return conda_packages.environment("conda12", CONDA_PACKAGES, "bin/nvcc")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheels", action="store_true", help="ignore the machine's toolkit")
    print((None if parser.parse_args().wheels else installed()) or from_wheels())
