"""A private module of cuda.pathfinder. cuda.core imports it, so `softcu.alias_cuda` needs it too."""

from __future__ import annotations

import importlib

from softcu.pathfinder import DynamicLibNotFoundError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType


def _optional_cuda_import(
    fully_qualified_modname: str, *, probe_function: Callable[[ModuleType], object] | None = None
) -> ModuleType | None:
    """Imports a module. Returns None if it is missing, or if the probe finds no library for it."""
    try:
        module = importlib.import_module(fully_qualified_modname)
    except ModuleNotFoundError as error:
        if error.name != fully_qualified_modname:
            raise
        return None
    try:
        if probe_function is not None:
            probe_function(module)
    except DynamicLibNotFoundError:
        return None
    return module
