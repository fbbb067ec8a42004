"""cuFile for Cython's `cimport`, as cuda.bindings.cycufile has it."""

import sys as _sys

from softcu.bindings._capsules import capsules as _capsules

if _sys.platform == "win32":
    raise ModuleNotFoundError("NVIDIA makes cuFile only for Linux", name=__name__)

__pyx_capi__ = _capsules(__name__)
