"""Fetches HIP from Debian's packages and conda-forge into the checkout's .deps folder."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

import conda_packages
import majors
from nvidia_wheels import DEPS, DOWNLOAD_SECONDS, alone, scratch_folder

# Each release whose headers can be had, with the Debian suite that holds it.
SUITES = majors.releases("ROCM")

# With what Debian 12's HIP needs to compile a kernel.
DEBIAN_RUNTIME = [
    "libamdhip64-5",
    "libhiprtc-builtins5",
    "libamd-comgr2",
    "libhsa-runtime64-1",
    "libhsakmt1",
    "libllvm15",
    "libdrm2",
    "libdrm-amdgpu1",
    "libelf1",
    "libnuma1",
]


def output_of(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(
        command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True, timeout=DOWNLOAD_SECONDS
    ).stdout


def download(release: str, packages: list[str], folder: Path) -> list[Path]:
    """Downloads from this machine's Debian mirror, without touching its own apt lists."""
    mirrors = output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    if not mirrors:
        sys.exit("HIP's packages come from a Debian mirror, and apt knows none; run apt-get update")
    key = "signed-by=/usr/share/keyrings/debian-archive-keyring.gpg"
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "sources.list").write_text(
        f"deb [{key}] {mirrors.split()[0]} {SUITES[release]} main\n"
    )
    settings = {
        "Dir::Etc::SourceList": folder / "sources.list",
        "Dir::Etc::SourceParts": "/dev/null",
        "Dir::State::Lists": folder / "lists",
        "Dir::State::status": "/dev/null",
        "Dir::Cache": folder / "cache",
        "APT::Sandbox::User": "root",
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    output_of(*apt, "update")
    output_of(*apt, "download", *packages, cwd=folder)
    if not list(folder.glob(f"{packages[0]}_{release}.*")):
        sys.exit(
            f"Debian's {SUITES[release]} no longer has HIP {release}; update src/catalog/majors.def"
        )
    return sorted(folder.glob("*.deb"))


def from_debian(release: str, packages: list[str]) -> Path:
    """Unpacks the packages, and returns what would be /usr."""
    root = DEPS / "rocm" / f"{packages[0]}-{release}"
    with alone(root.name), scratch_folder() as scratch:
        if not root.exists():
            print(f"fetching {root.name}", file=sys.stderr, flush=True)
            for package in download(release, packages, Path(scratch)):
                output_of("dpkg-deb", "--extract", package, Path(scratch) / "staged")
            root.parent.mkdir(exist_ok=True)
            (Path(scratch) / "staged").replace(root)
    return root / "usr"


def headers(release: str) -> Path:
    return from_debian(release, ["libamdhip64-dev"]) / "include"


def from_conda() -> Path | None:
    """HIP 6 in a conda environment; None without micromamba."""
    packages = ["hip-runtime-amd=6.3.3"]
    return conda_packages.environment("conda-hip", packages, "lib/libamdhip64.so.6")
