"""The C types that belong to no library."""

from __future__ import annotations

import sys

from softcu import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TYPES: dict[str, _native.Type] = {
    **{f"i{8 * size}": _native.make_type("integer", size, is_signed=True) for size in (1, 2, 4, 8)},
    **{f"u{8 * size}": _native.make_type("integer", size) for size in (1, 2, 4, 8)},
    "f32": _native.make_type("real", 4),
    "f64": _native.make_type("real", 8),
    "bool": _native.make_type("boolean", 1),
    "bool32": _native.make_type("boolean", 4),
    "pointer": _native.make_type("handle", 8),
    "address": _native.make_type("address", 8),
    "text": _native.make_type("text", 8),
    "str": _native.make_type("text", 8, is_str=True),
    "text_field": _native.make_type("text", 8, is_str=True, takes_address=True),
    "kernel_parameters": _native.make_type("kernel_parameters", 8),
}

_LONG_BITS = 32 if sys.platform == "win32" else 64

# By the codes of the struct module, which ctypes and memoryview use too.
BY_CODE = {
    **dict(zip("bhilq", ("i8", "i16", "i32", f"i{_LONG_BITS}", "i64"), strict=True)),
    **dict(zip("BHILQ", ("u8", "u16", "u32", f"u{_LONG_BITS}", "u64"), strict=True)),
    **{"f": "f32", "d": "f64", "?": "bool", "P": "pointer"},
}


def of_ctype(ctype: object) -> _native.Type | bool | None:
    """softcu's type for a ctypes number or c_void_p.

    Returns None for any other ctypes type, and False for what is not a ctypes type at all.
    """
    import ctypes

    if not isinstance(ctype, type) or not issubclass(ctype, ctypes.Array.__mro__[1]):
        return False
    name = BY_CODE.get(getattr(ctype, "_type_", ""))
    if name and name.startswith("u"):  # As in C, -1 gives a mask of ones.
        return _native.make_type("integer", TYPES[name].size, takes_negative=True)
    return TYPES[name] if name else None


def as_ctype(value: Any, ctype: Any) -> object:
    """Converts a kernel parameter to `ctype`, or returns None if it cannot be converted.

    This is the slow path, for characters and for values that have a different ctypes type.
    """
    import ctypes

    # Refuse types such as c_char_p: a pointer to the host's text means nothing to a kernel.
    if getattr(ctype, "_type_", None) not in (*BY_CODE, "c", "u", "g"):
        return None
    is_simple = isinstance(value, ctypes.c_int.__mro__[1])
    if is_simple:
        value = value.value
    try:
        return ctype(value) if is_simple or ctype._type_ != "P" else None
    except TypeError:
        return None


def integer(value: object, subject: str) -> int:
    """Converts an integer argument for a hand-written function, as the generated ones would."""
    return _native.to_integer(TYPES["i64"], value, subject)
