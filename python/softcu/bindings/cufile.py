"""cuFile, as cuda.bindings.cufile has it."""

import sys as _sys

from softcu.bindings._lazy_module import LazyModule as _Module

if _sys.platform == "win32":
    raise ModuleNotFoundError("NVIDIA makes cuFile only for Linux", name=__name__)

_module = _Module(globals())
__getattr__ = _module.attribute
__dir__ = _module.public_names
