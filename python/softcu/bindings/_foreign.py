"""Recognises the handles and structs of cuda.bindings, without importing it.

A class corresponds to one of softcu's if the class and its module have the same names, as
`cuda.bindings.driver.CUstream` and `softcu.bindings.driver.CUstream` do.
"""

from __future__ import annotations

import sys

from softcu import _native
from softcu.bindings._libraries import MODULES
from softcu.bindings._module import sibling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _counterparts(foreign_class: type) -> tuple[Any, Any]:
    """The first base class that has a counterpart in softcu, and that counterpart; or two Nones."""
    for base in foreign_class.__mro__:
        package, _, module = str(base.__module__).rpartition(".")
        if package.endswith(".bindings") and module in MODULES:
            own = getattr(sibling(module), base.__name__, None)
            if isinstance(own, type):
                return base, own
    return None, None


def handle_type(foreign_class: type) -> _native.Type | None:
    _, own = _counterparts(foreign_class)
    return own._type if own is not None and issubclass(own, _native.Handle) else None


def _memory_of(value: Any, base: type, own_size: int) -> tuple[int, int, int]:
    """The address, the number of structs, and the size of each."""
    if hasattr(value, "getPtr"):
        sizeof = getattr(sys.modules.get(base.__module__), "sizeof", None)
        try:
            return value.getPtr(), 1, sizeof(base) if sizeof else own_size
        except TypeError:  # cuda.bindings' sizeof does not know the members of unions.
            return value.getPtr(), 1, own_size
    count = len(value) if hasattr(value, "__len__") else 1
    try:
        return value.ptr, count, memoryview(value).nbytes // count if count else own_size
    except (ValueError, TypeError):  # A struct that holds a union does not export a buffer.
        return value.ptr, count, own_size


def view(struct: Any, value: object, subject: str) -> _native.Record | None:
    """A `struct` that shares the memory of `value`; None if `value` is not that struct."""
    base, own = _counterparts(type(value))
    if own is not struct:
        return None
    address, count, size = _memory_of(value, base, struct._type.size)
    # Some structs change between majors, and C would read or write past the shorter one.
    if size != struct._type.size:
        raise TypeError(
            f"{subject} is a {base.__module__}.{base.__name__} of {size} bytes, from another "
            f"release of CUDA; use {struct.__module__}.{struct.__name__}, of {struct._type.size}"
        )
    records: _native.Record = _native.make_records(struct, count, address, value, False)
    return records
