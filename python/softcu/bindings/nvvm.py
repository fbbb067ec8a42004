"""libNVVM, as cuda.bindings.nvvm has it."""

from softcu.bindings._lazy_module import LazyModule as _Module

_module = _Module(globals())
__getattr__ = _module.attribute
__dir__ = _module.public_names
