"""Finds the C function behind a Python one, at its first call."""

from __future__ import annotations

import os

import softcu
from softcu import _native
from softcu.bindings import _errors
from softcu.bindings._module import Module, entries_path

MODULES = ("driver", "runtime", "nvrtc", "nvvm", "nvjitlink", "nvfatbin", "cufile", "nvml")
STATIC_RUNTIME = os.path.join(os.path.dirname(softcu.__file__), "_static_runtime.so")

# The first variable that is set decides. It is read once, so all calls agree on what stream 0 is.
PER_THREAD_VARIABLES = (
    "SOFTCU_PER_THREAD_DEFAULT_STREAM",
    "CUDA_PYTHON_CUDA_PER_THREAD_DEFAULT_STREAM",
)
IS_PER_THREAD = next(
    (_native.switch_is_on(name) for name in PER_THREAD_VARIABLES if os.environ.get(name)), False
)


def features() -> dict[str, bool]:
    package = os.path.dirname(softcu.__file__)
    return {
        **{name: os.path.exists(entries_path(name)) for name in MODULES},
        "static_runtime": os.path.exists(STATIC_RUNTIME),
        "archives": os.path.exists(os.path.join(package, "lib", "libsoftcu.a")),
    }


def not_found(error: softcu.Error) -> softcu.Error:
    """Converts an error to the exception that callers of cuda.bindings catch."""
    from softcu.pathfinder import DynamicLibNotFoundError

    return DynamicLibNotFoundError(error.cause, error.fix)


def load(component: str) -> softcu.Library:
    try:
        return _native.open_library(component)
    except softcu.Error as error:
        raise not_found(error) from None


def address_of(module: Module, symbols: tuple[str, ...], per_thread_symbol: str) -> int:
    if IS_PER_THREAD and per_thread_symbol:
        symbols = (per_thread_symbol,)
    if module.component == "cudart":
        try:
            static_runtime = STATIC_RUNTIME if os.path.exists(STATIC_RUNTIME) else ""
            return _native.runtime_entry_point(symbols[0], static_runtime)
        except softcu.Error as error:
            raise not_found(error) from None

    library = load(module.component)
    # cuFile can hang as it opens its driver, which nearly all of its functions do on first use.
    if not symbols[0].startswith(("cuFileGetVersion", "cuFileGetParameter", "cuFileSetParameter")):
        _native.check_for_hang(library)
    errors = []
    for symbol in symbols:
        try:
            return _native.look_up(library, symbol)
        except softcu.Error as error:
            errors.append(error)
    if module.missing:
        raise _errors.error_for(module, module.missing, 0)
    raise errors[0]
