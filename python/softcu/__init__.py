"""Finds the components of CUDA, chooses a set that works together, and loads it on first use.

A component is a library such as "nvrtc", a program such as "ptxas", or another file of a CUDA
installation. Importing softcu loads no CUDA library.
"""

# The package imports little of the standard library: `typing` alone would triple its import time.
from __future__ import annotations

from softcu import _native
from softcu._native import Component, Library

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import PathLike
    from types import ModuleType
    from typing import Any

__all__ = [
    "Component",
    "Error",
    "Library",
    "alias_cuda",
    "doctor",
    "explain",
    "features",
    "find",
    "load",
    "prepare",
]
__version__ = _native.version

_SUBMODULES = ("bindings", "callback", "cufile_driver", "jit", "pathfinder")


class Error(RuntimeError):
    """Raised when something cannot be found, loaded or compiled. It is a `RuntimeError`.

    Attributes:
        cause: What went wrong.
        fix: A command or advice that may fix it, or "" if none is known.
    """

    def __init__(self, cause: str, fix: str = "") -> None:
        super().__init__(cause, fix)
        self.cause = cause
        self.fix = fix

    def __str__(self) -> str:
        return f"{self.cause}\n  fix: {self.fix}" if self.fix else self.cause


def _query(name: str, cuda_major: int, min_version: str) -> tuple[str, int, str]:
    for argument, value in ("name", name), ("min_version", min_version):
        if not isinstance(value, str):
            raise TypeError(f"{argument} must be str, not {type(value).__name__}")
    if not isinstance(cuda_major, int):
        raise TypeError(f"cuda_major must be an integer, not {type(cuda_major).__name__}")
    if not 0 <= cuda_major < 100:
        raise ValueError(f"cuda_major must be such as 12 or 13, or 0 for any, not {cuda_major}")
    return name, cuda_major, min_version


def find(
    name: str, *, cuda_major: int = 0, min_version: str = "", headers: bool = False
) -> Component:
    """Chooses a copy of a component, without loading it.

    Args:
        name: The component, such as "nvrtc", "driver" or "ptxas".
        cuda_major: Accept only this CUDA major version, such as 12. With 0, softcu chooses.
        min_version: The minimum version of the component itself, such as "9.10".
        headers: Look for the folder of the component's headers instead of its file.

    Raises:
        Error: The name is unknown, or no copy is usable.
    """
    return _native.find(*_query(name, cuda_major, min_version), bool(headers))


def load(name: str, *, cuda_major: int = 0, min_version: str = "") -> Library:
    """Chooses a library as `find` does, and loads it after the libraries that it depends on.

    Raises:
        Error: No copy can be found and loaded.
    """
    return _native.load(*_query(name, cuda_major, min_version))


def explain(name: str, *, cuda_major: int = 0, min_version: str = "", headers: bool = False) -> str:
    """Returns the text of `softcu explain`: every candidate, and why it was chosen or rejected.

    The arguments are those of `find`.
    """
    return _native.explain(*_query(name, cuda_major, min_version), bool(headers))


def doctor(
    subject: str | PathLike[str] = "",
    *,
    probes: bool = True,
    timeout: int = 30,
    redact: bool = False,
) -> dict[str, Any]:
    """Checks whether CUDA, or one program or package, will run on this machine.

    Args:
        subject: The path of a binary or the name of a package. With "", only the machine is checked.
        probes: Whether to open the libraries and run a kernel. That happens in child processes.
        timeout: The time limit for each probe, in seconds.
        redact: Whether to hide user and host names.

    Returns:
        The report of `softcu doctor --json`. One more key, "text", has what `softcu doctor` prints.

    Raises:
        Error: The program or package cannot be found or read.
    """
    import json
    import os

    if not isinstance(timeout, int):
        raise TypeError(f"timeout must be an integer, not {type(timeout).__name__}")
    if not 1 <= timeout <= 86400:
        raise ValueError(f"timeout must be from 1 to 86400 seconds, not {timeout}")
    report, text = _native.doctor(os.fspath(subject), bool(probes), timeout, bool(redact))
    return {**json.loads(report), "text": text}


def prepare(package: str) -> list[dict[str, Any]]:
    """Loads the CUDA libraries that a package would not find. Call it before importing the package.

    Returns:
        One dictionary for each library that softcu provided, so none if the package needs no help.
        "soname" is the name that the package asks for, "path" is the file that serves it, "bridged"
        says whether calls go through a bridge to that file, and "text" describes this in words.

    Raises:
        Error: The package is not installed, or softcu cannot provide what it needs.
    """
    if not isinstance(package, str):
        raise TypeError(f"package must be a name, not {type(package).__name__}")
    return _native.preload(_native.read_package(package))


def alias_cuda() -> None:
    """Makes later imports of `cuda.bindings` and `cuda.pathfinder` give softcu's modules.

    A second call does nothing.

    Raises:
        Error: One of the two packages has already been imported.
    """
    from softcu import _alias

    _alias.install()


def features() -> dict[str, bool]:
    """Returns which parts this build of the package has, without loading a CUDA library.

    The keys are the modules of `softcu.bindings` ("driver", "nvrtc" and so on), "static_runtime"
    for the built-in CUDA runtime, and "archives" for the libraries that C and C++ code links.
    """
    from softcu.bindings import _libraries

    return _libraries.features()


def __dir__() -> list[str]:
    return [*__all__, *_SUBMODULES, "__version__"]


def __getattr__(name: str) -> ModuleType:
    if name not in _SUBMODULES:
        raise AttributeError(f"module 'softcu' has no attribute {name!r}")
    return __import__(f"softcu.{name}", fromlist=["__name__"])
