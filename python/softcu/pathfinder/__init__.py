"""The calls of cuda.pathfinder, answered by softcu's search."""

from __future__ import annotations

import os

import softcu
from softcu import _native

__all__ = [
    "SUPPORTED_BINARY_UTILITIES",
    "SUPPORTED_BITCODE_LIBS",
    "SUPPORTED_HEADERS_CTK",
    "SUPPORTED_NVIDIA_LIBNAMES",
    "SUPPORTED_STATIC_LIBS",
    "BitcodeLibNotFoundError",
    "DynamicLibNotAvailableError",
    "DynamicLibNotFoundError",
    "DynamicLibUnknownError",
    "LoadedDL",
    "LocatedBitcodeLib",
    "LocatedHeaderDir",
    "LocatedStaticLib",
    "StaticLibNotFoundError",
    "UnsupportedArchError",
    "UnsupportedBinaryError",
    "find_bitcode_lib",
    "find_nvidia_binary_utility",
    "find_nvidia_header_directory",
    "find_static_lib",
    "get_cuda_path_or_home",
    "load_nvidia_dynamic_lib",
    "locate_bitcode_lib",
    "locate_nvidia_header_directory",
    "locate_static_lib",
]
__version__ = "1.10.2"  # Its model's, since callers compare it to learn which calls there are

_CATALOG = _native.catalog()


def _names(kind: str, only_toolkit: bool = False) -> tuple[str, ...]:
    rows = [row for row in _CATALOG if row[0] == kind]
    return tuple(row[1] for row in rows if (row[3] and row[4]) or not only_toolkit)


SUPPORTED_BINARY_UTILITIES = _names("program")
SUPPORTED_BITCODE_LIBS = tuple(name.removeprefix("lib") for name in _names("bitcode"))
SUPPORTED_NVIDIA_LIBNAMES = _names("library", only_toolkit=True)
SUPPORTED_STATIC_LIBS = _names("static library")
SUPPORTED_HEADERS_CTK = {
    name.lower(): file for kind, name, file, in_kit, _ in _CATALOG if kind == "headers" and in_kit
}


class DynamicLibNotFoundError(softcu.Error):
    """There is no usable copy of the library."""


class DynamicLibNotAvailableError(DynamicLibNotFoundError):
    """The library is not made for this platform, as cuFile is not for Windows."""


class DynamicLibUnknownError(DynamicLibNotFoundError):
    """No library has that name."""


class BitcodeLibNotFoundError(softcu.Error):
    """There is no usable copy of the bitcode library."""


class StaticLibNotFoundError(softcu.Error):
    """There is no usable copy of the static library."""


class UnsupportedArchError(RuntimeError):
    """The processor is unknown to Windows' search. softcu never raises it."""


class UnsupportedBinaryError(Exception):
    """No program has that name."""


class _Result:
    """Stands in for a dataclass, which would take several times as long to import as softcu."""

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


class LoadedDL(_Result):
    def __init__(
        self,
        abs_path: str | None,
        was_already_loaded_from_elsewhere: bool,
        _handle_uint: int,
        found_via: str,
    ) -> None:
        self.abs_path = abs_path
        self.was_already_loaded_from_elsewhere = was_already_loaded_from_elsewhere
        self._handle_uint = _handle_uint
        self.found_via = found_via


class LocatedHeaderDir(_Result):
    def __init__(self, abs_path: str | None, found_via: str) -> None:
        self.abs_path = abs_path
        self.found_via = found_via


class _LocatedFile(_Result):
    def __init__(self, name: str, abs_path: str, filename: str, found_via: str) -> None:
        self.name = name
        self.abs_path = abs_path
        self.filename = filename
        self.found_via = found_via


class LocatedBitcodeLib(_LocatedFile):
    pass


class LocatedStaticLib(_LocatedFile):
    pass


def _path_of(component: softcu.Component) -> str:
    """With the system's own separator, as cuda.pathfinder gives it."""
    return component.path.replace("/", os.sep)


def _found_via(component: softcu.Component) -> str:
    """cuda.pathfinder's word for where it was found."""
    source = component.source
    if source.startswith(("wheel", "site-packages")):
        return "site-packages"
    if source.startswith("conda"):
        return "conda"
    return "CUDA_PATH" if source.startswith(("CUDA_PATH", "CUDA_HOME")) else "system-search"


def _unknown(name: str, what: str, known: tuple[str, ...]) -> str:
    """An error's message if `name` is not among those known, in any letter case; else ""."""
    if not isinstance(name, str):
        raise TypeError(f"the name of a {what} must be str, not {type(name).__name__}")
    if name.lower() in map(str.lower, known):
        return ""
    return f"no {what} is named {name!r}; there are {', '.join(sorted(known))}"


_loaded: dict[str, LoadedDL] = {}


def load_nvidia_dynamic_lib(libname: str) -> LoadedDL:
    """Loads a library, and makes its symbols visible to those that are loaded later."""
    if isinstance(libname, str) and libname in _loaded:
        return _loaded[libname]
    if problem := _unknown(libname, "library", _names("library")):
        raise DynamicLibUnknownError(problem)
    before = _native.loaded_objects()
    try:
        library = softcu.load(libname)
    except softcu.Error as error:
        is_absent = libname.lower() in (row[1].lower() for row in _CATALOG if not row[4])
        kind = DynamicLibNotAvailableError if is_absent else DynamicLibNotFoundError
        raise kind(error.cause, error.fix) from None
    _native.make_global(library)
    file_name = os.path.basename(library.path).partition(".so")[0].lower()
    was_loaded = any(
        os.path.realpath(path) == os.path.realpath(library.path)
        for path in before
        if file_name in path.lower()
    )
    found_via = "was-already-loaded-from-elsewhere" if was_loaded else _found_via(library)
    return _loaded.setdefault(
        libname, LoadedDL(_path_of(library), was_loaded, library.handle, found_via)
    )


def locate_nvidia_header_directory(libname: str) -> LocatedHeaderDir | None:
    """The folder of a library's headers, and where it was found; None if there is none."""
    if problem := _unknown(libname, "library with headers", _names("headers")):
        raise RuntimeError(problem)
    try:
        headers = softcu.find(libname, headers=True)
    except softcu.Error:
        return None
    return LocatedHeaderDir(_path_of(headers), _found_via(headers))


def find_nvidia_header_directory(libname: str) -> str | None:
    """The folder of a library's headers; None if there is none."""
    located = locate_nvidia_header_directory(libname)
    return located.abs_path if located else None


def find_nvidia_binary_utility(utility_name: str) -> str | None:
    """The path of a program such as nvcc; None if there is none."""
    if problem := _unknown(utility_name, "program", SUPPORTED_BINARY_UTILITIES):
        raise UnsupportedBinaryError(problem)
    try:
        return _path_of(softcu.find(utility_name))
    except softcu.Error:
        return None


def _locate_file(
    name: str, what: str, known: tuple[str, ...], not_found: type[softcu.Error]
) -> tuple[str, str, str, str]:
    if problem := _unknown(name, what, known):
        raise ValueError(problem)
    try:
        file = softcu.find(name)
    except softcu.Error as error:
        raise not_found(error.cause, error.fix) from None
    return name, _path_of(file), os.path.basename(file.path), _found_via(file)


def locate_bitcode_lib(name: str) -> LocatedBitcodeLib:
    """A bitcode library such as "device", and where it was found."""
    return LocatedBitcodeLib(
        *_locate_file(name, "bitcode library", SUPPORTED_BITCODE_LIBS, BitcodeLibNotFoundError)
    )


def find_bitcode_lib(name: str) -> str:
    """The path of a bitcode library such as "device"."""
    return locate_bitcode_lib(name).abs_path


def locate_static_lib(name: str) -> LocatedStaticLib:
    """A static library such as "cudadevrt", and where it was found."""
    return LocatedStaticLib(
        *_locate_file(name, "static library", SUPPORTED_STATIC_LIBS, StaticLibNotFoundError)
    )


def find_static_lib(name: str) -> str:
    """The path of a static library such as "cudadevrt"."""
    return locate_static_lib(name).abs_path


def get_cuda_path_or_home() -> str | None:
    """CUDA_PATH, else CUDA_HOME. It warns if they name different folders."""
    path, home = os.environ.get("CUDA_PATH"), os.environ.get("CUDA_HOME")
    if path and home and os.path.realpath(path) != os.path.realpath(home):
        import warnings

        warnings.warn(f"CUDA_PATH ({path}) differs from CUDA_HOME ({home}), and wins", stacklevel=2)
    return path or home or None
