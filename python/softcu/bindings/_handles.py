"""Makes the classes of handles."""

from __future__ import annotations

from softcu import _native
from softcu.bindings import _scalars
from softcu.bindings._module import Module, sibling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _cuda_stream(stream: _native.Handle) -> tuple[int, int]:
    """The version of the stream protocol, and the stream. CuPy and cuda.core ask for these."""
    return 0, int(stream)


def make_handle(module: Module, name: str, scalar: str) -> Any:
    handle = _native.make_handle_class(f"{module.name}.{name}")
    size = _scalars.TYPES[scalar].size
    is_signed = scalar.startswith("i")
    handle._type = _native.make_type("handle", size, is_signed=is_signed, python_class=handle)
    layout = f"<{name} {{:#x}}>" if scalar == "pointer" else f"<{name} {{}}>"
    handle.__repr__ = lambda self: layout.format(int(self))
    if name == "CUstream":
        handle.__cuda_stream__ = _cuda_stream
    return handle


class SharedHandleType(type):
    """C has one type for cudaStream_t and CUstream, so `isinstance` takes either for the other."""

    def __instancecheck__(cls, value: object) -> bool:
        is_softcus = not isinstance(cls.__base__, SharedHandleType)
        return type.__instancecheck__(cls.__bases__[0] if is_softcus else cls, value)


def make_shared_handle(module: Module, name: str, other_module: str, other: str) -> Any:
    """The runtime's class for a handle that it shares with the driver.

    It is a subclass and not an alias, because callers that keep a registry by class need
    cudaStream_t and CUstream to be distinct.
    """
    base = getattr(sibling(other_module), other)
    handle: Any = SharedHandleType(name, (base,), {"__module__": module.name, "__slots__": ()})
    handle._type = _native.make_alias_type(base._type, handle)
    return handle
