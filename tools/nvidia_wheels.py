"""Fetches parts of CUDA releases from NVIDIA's wheels into the checkout's .deps folder.

A part is a wheel's name without "nvidia-" and "-cuNN", such as "cuda-runtime" or "cublas".
"""

from __future__ import annotations

import contextlib
import fcntl
import functools
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import majors
from remote_file import open_remote

DEPS = Path(__file__).resolve().parent.parent / ".deps"

# Each minor release, with the version of the cuda-toolkit package that pins its parts.
RELEASES = majors.releases("CUDA")

# Parts with a release cycle of their own, filed under the newest release of their CUDA major.
SEPARATE_PARTS = {
    "12.9": {
        "cudnn": "nvidia-cudnn-cu12==9.29.0.40",
        "cudss": "nvidia-cudss-cu12==1.0.0.35",
        "cusparselt": "nvidia-cusparselt-cu12==0.8.1",
        "cutensor": "cutensor-cu12==2.9.0",
        "nccl": "nvidia-nccl-cu12==2.32.7",
    },
    "13.5": {
        "cudnn": "nvidia-cudnn-cu13==9.29.0.40",
        "cudss": "nvidia-cudss-cu13==1.0.0.35",
        "cusparselt": "nvidia-cusparselt-cu13==0.10.0",
        "cutensor": "cutensor-cu13==2.9.0",
        "nccl": "nvidia-nccl-cu13==2.32.7",
    },
}

# Parts that a release pins, but whose wheels could not be downloaded. Their tables leave that
# release out. The list is fixed, not probed, so that no table depends on what a mirror happens to
# hold.
UNAVAILABLE = {"13.5": ["npp", "nvjpeg"]}

DOWNLOAD_SECONDS = 1200


def major_of(release: str) -> int:
    return int(release.partition(".")[0])


def pip(*arguments: str | Path, advice: str = "") -> None:
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    result = subprocess.run([*command, *map(str, arguments)], check=False, timeout=DOWNLOAD_SECONDS)
    if result.returncode != 0:
        sys.exit(f"pip could not get {arguments[-1]}; its own message stands above. {advice}")


def download(requirement: str, folder: Path) -> Path:
    pip("download", "--no-deps", "--no-cache-dir", "--only-binary=:all:", "-d", folder, requirement)
    return next(folder.glob("*.whl"))


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """A folder on the same disk as .deps, so that finished work moves into place atomically."""
    DEPS.mkdir(exist_ok=True)
    return tempfile.TemporaryDirectory(dir=DEPS, prefix="partial-")


@contextlib.contextmanager
def alone(name: str) -> Iterator[None]:
    """Holds a lock of this name, since tests that run in parallel may want the same download."""
    (DEPS / "locks").mkdir(parents=True, exist_ok=True)
    with (DEPS / "locks" / name).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


@functools.cache
def requirements(release: str) -> dict[str, str]:
    """Maps each part of a release to the pip requirement that names it exactly."""
    metadata = DEPS / "releases" / RELEASES[release]
    if not metadata.exists():
        with scratch_folder() as scratch:
            wheel = download(f"cuda-toolkit=={RELEASES[release]}", Path(scratch))
            with zipfile.ZipFile(wheel) as archive:
                name = next(name for name in archive.namelist() if name.endswith("/METADATA"))
                metadata.parent.mkdir(exist_ok=True)
                Path(archive.extract(name, scratch)).replace(metadata)
    pins = re.findall(
        r"^Requires-Dist: (nvidia-([a-z-]+?)(?:-cu\d+)?)(?:==|<\d+,>=)(\d+(?:\.\d+)+)",
        metadata.read_text(),
        re.MULTILINE,
    )
    parts = {part: f"{package}=={version}" for package, part, version in pins}
    for part in UNAVAILABLE.get(release, []):
        del parts[part]
    for inner, outer in majors.pairs("CUDA", "WHEELS_INSIDE")[major_of(release)].items():
        parts[inner.removeprefix("nvidia-")] = parts[outer.removeprefix("nvidia-")]
    return parts | SEPARATE_PARTS.get(release, {})


def exported_functions(library: Path) -> list[str]:
    listing = subprocess.run(
        ["nm", "--dynamic", "--defined-only", "--without-symbol-versions", library],
        check=True,
        capture_output=True,
        text=True,
        timeout=60,
    ).stdout
    return re.findall(r"^\w+ [TW] (\w+)$", listing, re.MULTILINE)


def open_wheel(requirement: str, scratch: Path) -> zipfile.ZipFile:
    """Reads from the index only the members that are asked for, if the index allows that."""
    report = scratch / "report.json"
    options = ["--dry-run", "--no-deps", "--ignore-installed", "--use-feature=fast-deps", "--quiet"]
    advice = "If that version was never published, add it to UNAVAILABLE in tools/nvidia_wheels.py."
    pip("install", *options, "--only-binary=:all:", "--report", report, requirement, advice=advice)
    url = json.loads(report.read_text())["install"][0]["download_info"]["url"]
    try:
        return zipfile.ZipFile(open_remote(url))
    except OSError as error:
        print(f"taking the whole of {requirement}: {error}", file=sys.stderr, flush=True)
        return zipfile.ZipFile(download(requirement, scratch))


def interface_folder(requirement: str) -> Path:
    return DEPS / "interfaces" / requirement.replace("==", "-")


def write_lines(path: Path, lines: Iterable[str], scratch: str) -> None:
    """Writes atomically, because the file's presence marks the download as complete."""
    staged = Path(scratch) / path.name
    staged.write_text("".join(f"{line}\n" for line in lines))
    staged.replace(path)


def interface(release: str, part: str) -> Path:
    """A folder with a part's headers (include/) and the names of its wheel's files (files.txt)."""
    requirement = requirements(release)[part]
    folder = interface_folder(requirement)
    with alone(folder.name):
        if not (folder / "files.txt").exists():
            fetch_headers(requirement, folder)
    if part == "cuda-runtime":
        exports(release, part)  # api_tables reads this small part's exports.txt.
    return folder


def fetch_headers(requirement: str, folder: Path) -> None:
    print(f"fetching the headers of {requirement}", file=sys.stderr, flush=True)
    (folder / "include").mkdir(parents=True, exist_ok=True)
    with scratch_folder() as scratch, open_wheel(requirement, Path(scratch)) as wheel:
        names = [name for name in wheel.namelist() if not name.endswith("/")]
        for name in names:
            header = name.partition("/include/")[2]
            if header and not (folder / "include" / header).exists():
                (folder / "include" / header).parent.mkdir(parents=True, exist_ok=True)
                Path(wheel.extract(name, scratch)).replace(folder / "include" / header)
        write_lines(folder / "files.txt", names, scratch)


def exports(release: str, part: str) -> set[str]:
    """The functions that a part's libraries export. This downloads the whole wheel once."""
    requirement = requirements(release)[part]
    listing = interface_folder(requirement) / "exports.txt"
    with alone(listing.parent.name):
        if not listing.exists():
            fetch_exports(requirement, listing)
    return set(listing.read_text().split())


def fetch_exports(requirement: str, listing: Path) -> None:
    print(f"fetching the libraries of {requirement}", file=sys.stderr, flush=True)
    listing.parent.mkdir(parents=True, exist_ok=True)
    names: set[str] = set()
    with (
        scratch_folder() as scratch,
        zipfile.ZipFile(download(requirement, Path(scratch))) as wheel,
    ):
        for name in wheel.namelist():
            if re.search(r"/lib[^/]+\.so[.\d]*$", name) and ".alt." not in name:
                library = Path(wheel.extract(name, scratch))
                names.update(exported_functions(library))
                library.unlink()
        write_lines(listing, sorted(names), scratch)


def site_packages(name: str, release: str, parts: list[str], platform: str = "") -> Path:
    """Installs parts of a release as pip would for a user, and returns the folder."""
    wanted = sorted({requirements(release)[part] for part in parts})
    folder = DEPS / name
    stamp = folder / "requirements.txt"
    with alone(name), scratch_folder() as scratch:
        if not stamp.exists() or stamp.read_text().split() != wanted:
            print(f"installing {' '.join(wanted)}", file=sys.stderr, flush=True)
            staged = Path(scratch) / "staged"
            pip(
                "install",
                "--no-deps",
                "--no-cache-dir",
                "--no-compile",
                *([f"--platform={platform}"] if platform else []),
                "--target",
                staged,
                *wanted,
            )
            (staged / stamp.name).write_text("\n".join(wanted))
            shutil.rmtree(folder, ignore_errors=True)
            staged.replace(folder)
    return folder
