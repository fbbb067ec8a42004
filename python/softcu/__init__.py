"""Finds CUDA's components, picks a set that works together, and loads it on first use."""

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
    """Says why something could not be found, loaded or compiled, and what may fix that."""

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
    """Chooses a component, or the folder of its headers, without loading it. Raises Error."""
    return _native.find(*_query(name, cuda_major, min_version), bool(headers))


def load(name: str, *, cuda_major: int = 0, min_version: str = "") -> Library:
    """Chooses a library and loads it, after all that it needs. Raises Error."""
    return _native.load(*_query(name, cuda_major, min_version))


def explain(name: str, *, cuda_major: int = 0, min_version: str = "", headers: bool = False) -> str:
    """Every candidate for a component, and why it is taken or passed over."""
    return _native.explain(*_query(name, cuda_major, min_version), bool(headers))


def doctor(
    subject: str | PathLike[str] = "",
    *,
    probes: bool = True,
    timeout: int = 30,
    redact: bool = False,
) -> dict[str, Any]:
    """The report of `softcu doctor --json`, with the screen of `softcu doctor` under "text".

    `subject` is a binary's path or a package's name. Raises Error if it cannot be found.
    Each probe gets `timeout` seconds.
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

    Each library gets a dictionary with "soname", "path", "bridged" and "text". The list is empty if
    the package needs no help. Raises Error if it cannot be helped.
    """
    if not isinstance(package, str):
        raise TypeError(f"package must be a name, not {type(package).__name__}")
    return _native.preload(_native.read_package(package))


def alias_cuda() -> None:
    """From now on, importing `cuda.bindings` or `cuda.pathfinder` gives softcu's modules.

    Raises Error if either is imported already. A second call does nothing.
    """
    from softcu import _alias

    _alias.install()


def features() -> dict[str, bool]:
    """Says which parts this build of the package holds. It loads no CUDA library."""
    from softcu.bindings import _libraries

    return _libraries.features()


def __dir__() -> list[str]:
    return [*__all__, *_SUBMODULES, "__version__"]


def __getattr__(name: str) -> ModuleType:
    if name not in _SUBMODULES:
        raise AttributeError(f"module 'softcu' has no attribute {name!r}")
    return __import__(f"softcu.{name}", fromlist=["__name__"])
