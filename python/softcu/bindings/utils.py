"""Helpers for handles, PTX versions and NVVM, with the same API as `cuda.bindings.utils`."""

from __future__ import annotations

import os
from _thread import allocate_lock

import softcu
from softcu import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

__all__ = [
    "check_nvvm_compiler_options",
    "envvar_bool",
    "get_cuda_native_handle",
    "get_minimal_required_cuda_ver_from_ptx_ver",
    "get_ptx_ver",
    "warn_if_cuda_major_version_mismatch",
]

# _CUDA_FOR_PTX[major][minor] is the CUDA release that introduced that version of PTX.
_CUDA_FOR_PTX = {
    1: (1000, 1010, 2000, 2010, 2020),
    2: (3000, 3010, 3020, 4000),
    3: (4010, 5000, 5050),
    4: (6000, 6050, 7000, 7050),
    5: (8000,),
    6: (9000, 9010, 9020, 10000, 10010, 10020),
    7: (11000, 11010, 11020, 11030, 11040, 11050, 11060, 11070, 11080),
    8: (12000, 12010, 12020, 12030, 12040, 12050, 12070, 12080, 12090),
    9: (13000, 13010, 13020, 13030, 13040, 13050),
}

# The smallest module that NVVM compiles. The numbers are the versions of its IR and debug data.
_EMPTY_KERNEL = """\
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-\
f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
define void @empty() {{
  ret void
}}
!nvvm.annotations = !{{!0}}
!0 = !{{void ()* @empty, !"kernel", i32 1}}
!nvvmir.version = !{{!1}}
!1 = !{{i32 {}, i32 {}, i32 {}, i32 {}}}
"""

# The bindings have CUDA 13's calls, but adapt them to the drivers of CUDA 12.
_OLDEST_DRIVER_MAJOR = 12

_handle_getters: dict[type, Callable[[Any], int]] = {}
_version_checked = allocate_lock()  # Never released, so only the first caller does the check.


def _add_cuda_native_handle_getter(t: type, getter: Callable[[Any], int]) -> None:
    """Lets another package register its own class with `get_cuda_native_handle`."""
    _handle_getters[t] = getter


def get_cuda_native_handle(obj: Any) -> int:
    """Returns the C value of a handle, such as a `CUstream`, as an integer.

    The handle may come from softcu or from cuda.bindings. Other objects raise `TypeError`.
    """
    from softcu.bindings import _foreign

    if type(obj) in _handle_getters:
        return _handle_getters[type(obj)](obj)
    if isinstance(obj, _native.Handle) or _foreign.handle_type(type(obj)):
        return int(obj)
    raise TypeError(f"Unknown type: {type(obj)}; argument 'obj' must be a handle, such as CUstream")


def get_ptx_ver(ptx: str) -> str:
    """Returns the version in the ``.version`` directive of PTX text, such as "8.8".

    Raises `ValueError` if the text has no such directive.
    """
    import re

    if not isinstance(ptx, str):
        raise TypeError(f"argument 'ptx' must be str, not {type(ptx).__name__}")
    found = re.search(r"\.version\s+(\d+\.\d+)", ptx)
    if found is None:
        raise ValueError("No .version directive found in PTX source")
    return found[1]


def get_minimal_required_cuda_ver_from_ptx_ver(ptx_version: str) -> int:
    """Returns the first CUDA release that reads a version of PTX, such as 12090 for "8.8".

    Raises `ValueError` if the version is unknown.
    """
    for major, releases in _CUDA_FOR_PTX.items():
        for minor, release in enumerate(releases):
            if ptx_version == f"{major}.{minor}":
                return release
    raise ValueError(f"Unknown or unsupported PTX ISA version: {ptx_version}")


def check_nvvm_compiler_options(options: Sequence[str]) -> bool:
    """Returns whether NVVM compiles an empty kernel with these options; False without NVVM."""
    from softcu.bindings import nvvm

    try:
        program = nvvm.create_program()
    except softcu.Error:
        return False
    try:
        source = _EMPTY_KERNEL.format(*nvvm.ir_version()).encode()
        nvvm.add_module_to_program(program, source, len(source), "empty.ll")
        nvvm.compile_program(program, len(options), options)
    except nvvm.nvvmError:
        return False
    finally:
        nvvm.destroy_program(program)
    return True


def envvar_bool(name: str, default: bool = False) -> bool:
    """Reads an environment variable as a switch, and returns `default` if it is unset or blank.

    Zero, "false", "no" and "off" mean False, in any letter case. Any other value means True.
    """
    text = os.environ.get(name, "").strip().lower()
    if not text:
        return default
    try:
        return int(text) != 0
    except ValueError:
        return text not in ("false", "no", "off")


def warn_if_cuda_major_version_mismatch() -> None:
    """Warns, once in a process, if the driver does not support CUDA 12 or later.

    `CUDA_PYTHON_DISABLE_MAJOR_VERSION_WARNING=1` switches the warning off.
    """
    import warnings

    from softcu.bindings import driver

    if not _version_checked.acquire(blocking=False):
        return
    if envvar_bool("CUDA_PYTHON_DISABLE_MAJOR_VERSION_WARNING"):
        return
    status, version = driver.cuDriverGetVersion()
    if status:
        raise softcu.Error(f"the driver does not tell its version: {status.name}")
    if version // 1000 < _OLDEST_DRIVER_MAJOR:
        problem = (
            f"the NVIDIA driver supports only CUDA {version // 1000}, and softcu.bindings needs "
            f"CUDA {_OLDEST_DRIVER_MAJOR} or later; update the driver"
        )
        warnings.warn(problem, UserWarning, stacklevel=2)
