"""Reads the tables and overlays under api/, and gathers the headers that they describe."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import nvidia_wheels
import rocm_packages

API = Path(__file__).resolve().parent.parent / "api"

# Every library's headers include some of these.
COMMON_PARTS = ("cuda-runtime", "cuda-crt", "cuda-cccl")

# The oldest CUDA major that programs can be built for. An older major's runtime and NVRTC can still
# serve them.
OLDEST_BUILT_FOR = 12

# The name of the header that `generated_code_header` writes, for the calls that nvcc generates.
GENERATED_CODE_HEADER = "nvcc_generated_calls.h"


def split_arguments(text: str) -> list[str]:
    """Splits at the commas that the C preprocessor would split at."""
    arguments, depth = [""], 0
    for token in re.findall(r'"[^"]*"|[(),]|[^(),"]+', text):
        depth += (token == "(") - (token == ")")
        if token == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += token
    return [argument.strip().strip('"') for argument in arguments]


def rows(path: Path, macro: str) -> list[list[str]]:
    """The arguments of each line of a table or overlay that uses a macro."""
    found = re.findall(rf"^{macro}\((.*)\)$", path.read_text(), re.MULTILINE)
    return [split_arguments(arguments) for arguments in found]


def release_number(release: str) -> int:
    major, minor = release.split(".")
    return int(major) * 1000 + int(minor) * 10


def holds(first: str, last: str, release: str) -> bool:
    number = release_number(release)
    return int(first) <= number and (last == "LATEST" or number <= int(last))


def generated_code_header(release: str) -> Path:
    """Writes a header with the `__cuda` declarations, whose own headers only nvcc can compile."""
    crt = nvidia_wheels.interface(release, "cuda-crt") / "include" / "crt"
    exports = (nvidia_wheels.interface(release, "cuda-runtime") / "exports.txt").read_text().split()
    source = (crt / "host_runtime.h").read_text() + (crt / "device_functions.h").read_text()
    declarations = [
        f'extern "C" {match[0]}\n'
        for match in re.finditer(r"[\w*]+ +CUDARTAPI (__cuda\w+)\([^;{]*\);", source)
        if match[1] in exports
    ]
    header = nvidia_wheels.DEPS / "generated" / release / GENERATED_CODE_HEADER
    text = "#include <cuda_runtime_api.h>\n" + "".join(declarations)
    if not header.exists() or header.read_text() != text:
        header.parent.mkdir(parents=True, exist_ok=True)
        header.write_text(text)
    return header


@dataclass(frozen=True)
class Api:
    """One library's table and overlay. Its name is that of its CMake target."""

    name: str

    @property
    def table(self) -> Path:
        return API / f"{self.name}.table"

    @property
    def overlay(self) -> Path:
        return self.table.with_suffix(".overlay")

    @property
    def component(self) -> str:
        return rows(self.overlay, "LIBRARY")[0][0]

    @property
    def status_type(self) -> str:
        return rows(self.overlay, "LIBRARY")[0][1]

    @property
    def comes_with_driver(self) -> bool:
        return bool(rows(self.overlay, "COMES_WITH_DRIVER"))

    @property
    def is_typed(self) -> bool:
        return not rows(self.overlay, "UNTYPED")

    @property
    def crosses_majors(self) -> bool:
        """Whether a program that was built for one major may get the other's library."""
        return not self.comes_with_driver and not rows(self.overlay, "OWN_SONAME_ONLY")

    @property
    def majors(self) -> list[int]:
        """The CUDA majors that the table has rows for."""
        return sorted({int(number) // 1000 for (number,) in rows(self.table, "RELEASE")})

    @property
    def parts(self) -> list[str]:
        """The wheels to scan: first the library's own, then those that its headers include."""
        return rows(self.overlay, "WHEELS")[0][1:]

    @property
    def units(self) -> list[str]:
        return [unit for (unit,) in rows(self.overlay, "SCAN")]

    @property
    def releases(self) -> list[str]:
        oldest = release_number(rows(self.overlay, "WHEELS")[0][0])
        return [
            release
            for release in nvidia_wheels.RELEASES
            if release_number(release) >= oldest
            and self.parts[0] in nvidia_wheels.requirements(release)
        ]

    def newest_release(self, major: int) -> str:
        return [each for each in self.releases if nvidia_wheels.major_of(each) == major][-1]

    def soname_number(self, release: str) -> str:
        """The 9 of libcudnn.so.9, from the wheel's file names; "" if they do not show it."""
        files = (nvidia_wheels.interface(release, self.parts[0]) / "files.txt").read_text()
        found = re.search(rf"/lib{self.component}\.so\.(\d+)", files)
        return found[1] if found else ""

    def include_folders(self, release: str) -> list[Path]:
        parts = dict.fromkeys([*self.parts, *COMMON_PARTS])
        folders = [nvidia_wheels.interface(release, part) / "include" for part in parts]
        cccl_from_13 = folders[list(parts).index("cuda-cccl")] / "cccl"
        return [*folders, cccl_from_13, generated_code_header(release).parent]


class RocmApi(Api):
    """One of AMD's libraries. Its releases and majors are ROCm's."""

    @property
    def table(self) -> Path:
        return API / "rocm" / f"{self.name}.table"

    @property
    def releases(self) -> list[str]:
        return list(rocm_packages.SUITES)

    def soname_number(self, release: str) -> str:
        return ""  # The number is ROCm's major, which is already bounded elsewhere.

    def include_folders(self, release: str) -> list[Path]:
        return [rocm_packages.headers(release)]


def rocm_apis() -> list[Api]:
    return [RocmApi(overlay.stem) for overlay in sorted(API.glob("rocm/*.overlay"))]


def all_apis() -> list[Api]:
    """CUDA's libraries, without ROCm's."""
    return [Api(overlay.stem) for overlay in sorted(API.glob("*.overlay"))]


def typed_apis() -> list[Api]:
    return [api for api in all_apis() if api.is_typed]
