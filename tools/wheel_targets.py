"""The platforms and Pythons that softcu has wheels for, and what it takes to build for each."""

from __future__ import annotations

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import conda_packages
import nvidia_wheels

ROOT = Path(__file__).resolve().parent.parent
TOOLCHAINS = ROOT / "cmake/toolchains"

# The wheel's static runtime comes from this release, which runs on the drivers of CUDA 12 and 13.
STATIC_RUNTIME_RELEASE = "12.9"


def conda(name: str, packages: list[str], sign: str, *options: str) -> Path:
    prefix = conda_packages.environment(name, [*options, *packages], sign)
    if prefix is None:
        sys.exit("the sysroots and the Pythons come from conda-forge; install micromamba")
    return prefix


@dataclass(frozen=True)
class Platform:
    tag: str
    processor: str
    conda_name: str
    pythons: tuple[str, ...]  # As in "3.12" and "3.14t"

    @property
    def is_windows(self) -> bool:
        return self.conda_name.startswith("win")

    def sysroot(self) -> Path:
        """A conda prefix with glibc 2.28 and the libstdc++ of GCC 8, for this Linux platform."""
        packages = ["sysroot_%=2.28", "kernel-headers_%=4.18", "libstdcxx-devel_%=8.5"]
        packages = [package.replace("%", self.conda_name) for package in packages]
        # On x86-64 the shared libraries come separately. The package for cross compilers includes
        # them.
        packages += ["libstdcxx-ng=8.5", "libgcc-ng=8.5"] if self.processor == "x86_64" else []
        sign = f"{self.processor}-conda-linux-gnu/sysroot/lib64/libc.so.6"
        return conda(f"sysroot-{self.processor}", packages, sign, "--no-deps")

    def cmake_settings(self) -> dict[str, str | Path]:
        if self.is_windows:
            return {"CMAKE_TOOLCHAIN_FILE": TOOLCHAINS / "windows.cmake"}
        if not shutil.which(f"{self.processor}-linux-gnu-g++"):
            sys.exit(f"{self.tag} needs {self.processor}-linux-gnu-g++; `make wheels` installs it")
        runtime = nvidia_wheels.site_packages(
            f"static-runtime-{self.processor}",
            STATIC_RUNTIME_RELEASE,
            ["cuda-runtime"],
            f"manylinux2014_{self.processor}",
        )
        return {
            "CMAKE_TOOLCHAIN_FILE": TOOLCHAINS / "manylinux.cmake",
            "SOFTCU_PROCESSOR": self.processor,
            "SOFTCU_SYSROOT_PREFIX": self.sysroot(),
            "SOFTCU_STATIC_RUNTIME": next(runtime.rglob("libcudart_static.a")),
        }


PLATFORMS = [
    Platform(
        "manylinux_2_28_x86_64",
        "x86_64",
        "linux-64",
        ("3.10", "3.11", "3.12", "3.13", "3.13t", "3.14", "3.14t", "3.15"),
    ),
    Platform("manylinux_2_28_aarch64", "aarch64", "linux-aarch64", ("3.12",)),
    Platform("win_amd64", "x86_64", "win-64", ("3.12",)),
]


@dataclass(frozen=True)
class Target:
    """One wheel."""

    platform: Platform
    python: str

    @property
    def abi_tag(self) -> str:
        return "cp" + self.python.replace(".", "")

    @property
    def python_tag(self) -> str:
        return self.abi_tag.removesuffix("t")

    @property
    def name(self) -> str:
        """The end of the wheel's name, such as cp314t-manylinux_2_28_x86_64."""
        return f"{self.abi_tag}-{self.platform.tag}"

    def interpreter(self) -> Path:
        """The target's Python from conda-forge. The build needs only its headers; tests run it."""
        program = "python.exe" if self.platform.is_windows else "bin/python"
        packages = [
            f"python={self.python.removesuffix('t')}",
            f"python_abi=*=*_{self.abi_tag}",
            "pip",
        ]
        name = f"python-{self.python}-{self.platform.conda_name}"
        return conda(name, packages, program, "--platform", self.platform.conda_name) / program

    def cmake_settings(self) -> dict[str, str | Path]:
        """The platform's settings, and those that python/target_python.cmake reads."""
        digits = self.abi_tag.removeprefix("cp")
        folder = self.interpreter().parent
        if self.platform.is_windows:
            own: dict[str, str | Path] = {
                "SOFTCU_PYTHON_ABI": self.name,
                "SOFTCU_PYTHON_HEADERS": folder / "include",
                "SOFTCU_PYTHON_LIBRARY": folder / f"python{digits}.dll",
            }
        else:
            own = {
                "SOFTCU_PYTHON_ABI": f"cpython-{digits}-{self.platform.processor}-linux-gnu",
                "SOFTCU_PYTHON_HEADERS": folder.parent / f"include/python{self.python}",
            }
        return self.platform.cmake_settings() | own

    def wheel(self) -> Path:
        """The wheel that tools/wheels.py has built for this target."""
        return next((ROOT / "dist").glob(f"softcu-*-{self.name}.whl"))


TARGETS = {
    target.name: target
    for target in (
        Target(platform, python) for platform in PLATFORMS for python in platform.pythons
    )
}
