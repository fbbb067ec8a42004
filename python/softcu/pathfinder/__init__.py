"""The API of `cuda.pathfinder`, implemented with softcu's search.

In each result, `found_via` is "site-packages", "conda", "CUDA_PATH" or "system-search". For a library
that the process had already loaded, it is "was-already-loaded-from-elsewhere".
"""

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
# The version of cuda.pathfinder that this matches. Callers compare it to learn which functions exist.
__version__ = "1.10.2"

_CATALOG = _native.catalog()


def _names(kind: str, only_toolkit: bool = False) -> tuple[str, ...]:
    rows = [row for row in _CATALOG if row[0] == kind]
    return tuple(row[1] for row in rows if (row[3] and row[4]) or not only_toolkit)


SUPPORTED_BINARY_UTILITIES = _names("program")
"""The names that `find_nvidia_binary_utility` accepts."""
SUPPORTED_BITCODE_LIBS = tuple(name.removeprefix("lib") for name in _names("bitcode"))
"""The names that `find_bitcode_lib` and `locate_bitcode_lib` accept."""
SUPPORTED_NVIDIA_LIBNAMES = _names("library", only_toolkit=True)
"""The toolkit's libraries on this platform. `load_nvidia_dynamic_lib` also accepts others."""
SUPPORTED_STATIC_LIBS = _names("static library")
"""The names that `find_static_lib` and `locate_static_lib` accept."""
SUPPORTED_HEADERS_CTK = {
    name.lower(): file for kind, name, file, in_kit, _ in _CATALOG if kind == "headers" and in_kit
}
"""Maps each part of the toolkit that has headers to the header file that identifies its folder."""


class DynamicLibNotFoundError(softcu.Error):
    """There is no usable copy of the library. This is a `softcu.Error`."""


class DynamicLibNotAvailableError(DynamicLibNotFoundError):
    """The library does not exist for this platform. For example, Windows has no cuFile."""


class DynamicLibUnknownError(DynamicLibNotFoundError):
    """No library has that name."""


class BitcodeLibNotFoundError(softcu.Error):
    """There is no usable copy of the bitcode library."""


class StaticLibNotFoundError(softcu.Error):
    """There is no usable copy of the static library."""


class UnsupportedArchError(RuntimeError):
    """softcu never raises this. It exists for code that catches cuda.pathfinder's exception."""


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
    """The result of `load_nvidia_dynamic_lib`.

    Attributes:
        abs_path: The absolute path of the library.
        was_already_loaded_from_elsewhere: Whether the process had loaded it before the call.
        found_via: Where it was found.
    """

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
    """The result of `locate_nvidia_header_directory`.

    Attributes:
        abs_path: The absolute path of the folder.
        found_via: Where it was found.
    """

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
    """The result of `locate_bitcode_lib`.

    Attributes:
        name: The name that was asked for.
        abs_path: The absolute path of the file.
        filename: The last part of that path.
        found_via: Where it was found.
    """


class LocatedStaticLib(_LocatedFile):
    """The result of `locate_static_lib`.

    Attributes:
        name: The name that was asked for.
        abs_path: The absolute path of the file.
        filename: The last part of that path.
        found_via: Where it was found.
    """


def _path_of(component: softcu.Component) -> str:
    """Returns the path with the system's own separator, as cuda.pathfinder does."""
    return component.path.replace("/", os.sep)


def _found_via(component: softcu.Component) -> str:
    """Translates the component's source into cuda.pathfinder's word for it."""
    source = component.source
    if source.startswith(("wheel", "site-packages")):
        return "site-packages"
    if source.startswith("conda"):
        return "conda"
    return "CUDA_PATH" if source.startswith(("CUDA_PATH", "CUDA_HOME")) else "system-search"


def _unknown(name: str, what: str, known: tuple[str, ...]) -> str:
    """Returns an error message if `name` is not in `known`, ignoring case, and otherwise ""."""
    if not isinstance(name, str):
        raise TypeError(f"the name of a {what} must be str, not {type(name).__name__}")
    if name.lower() in map(str.lower, known):
        return ""
    return f"no {what} is named {name!r}; there are {', '.join(sorted(known))}"


_loaded: dict[str, LoadedDL] = {}


def load_nvidia_dynamic_lib(libname: str) -> LoadedDL:
    """Loads a library such as "nvrtc", and makes its symbols visible to libraries loaded later.

    A second call with the same name returns the same result.

    Raises:
        DynamicLibNotFoundError: No copy is usable. Its subclasses `DynamicLibUnknownError` and
            `DynamicLibNotAvailableError` mean an unknown name and an unsupported platform.
    """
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
    """Returns the folder of a library's headers and where it was found, or None if it is missing.

    An unknown name raises `RuntimeError`.
    """
    if problem := _unknown(libname, "library with headers", _names("headers")):
        raise RuntimeError(problem)
    try:
        headers = softcu.find(libname, headers=True)
    except softcu.Error:
        return None
    return LocatedHeaderDir(_path_of(headers), _found_via(headers))


def find_nvidia_header_directory(libname: str) -> str | None:
    """Like `locate_nvidia_header_directory`, but returns only the folder's path, or None."""
    located = locate_nvidia_header_directory(libname)
    return located.abs_path if located else None


def find_nvidia_binary_utility(utility_name: str) -> str | None:
    """Returns the path of a program such as "nvcc", or None if it is missing.

    An unknown name raises `UnsupportedBinaryError`.
    """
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
    """Returns the path of a bitcode library such as "device", and where it was found.

    A missing library raises `BitcodeLibNotFoundError`, and an unknown name raises `ValueError`.
    """
    return LocatedBitcodeLib(
        *_locate_file(name, "bitcode library", SUPPORTED_BITCODE_LIBS, BitcodeLibNotFoundError)
    )


def find_bitcode_lib(name: str) -> str:
    """Like `locate_bitcode_lib`, but returns only the path."""
    return locate_bitcode_lib(name).abs_path


def locate_static_lib(name: str) -> LocatedStaticLib:
    """Returns the path of a static library such as "cudadevrt", and where it was found.

    A missing library raises `StaticLibNotFoundError`, and an unknown name raises `ValueError`.
    """
    return LocatedStaticLib(
        *_locate_file(name, "static library", SUPPORTED_STATIC_LIBS, StaticLibNotFoundError)
    )


def find_static_lib(name: str) -> str:
    """Like `locate_static_lib`, but returns only the path."""
    return locate_static_lib(name).abs_path


def get_cuda_path_or_home() -> str | None:
    """Returns the value of `CUDA_PATH`, or else of `CUDA_HOME`, or None if neither is set.

    It warns if the two name different folders.
    """
    path, home = os.environ.get("CUDA_PATH"), os.environ.get("CUDA_HOME")
    if path and home and os.path.realpath(path) != os.path.realpath(home):
        import warnings

        warnings.warn(f"CUDA_PATH ({path}) differs from CUDA_HOME ({home}), and wins", stacklevel=2)
    return path or home or None
