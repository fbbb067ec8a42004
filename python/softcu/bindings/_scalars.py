"""The C types that belong to no library."""

from __future__ import annotations

from softcu import _native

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
    "kernel_parameters": _native.make_type("kernel_parameters", 8),
}

# By the codes of the struct module, which ctypes and memoryview use too.
BY_CODE = {
    **dict(zip("bhilq", ("i8", "i16", "i32", "i64", "i64"), strict=True)),
    **dict(zip("BHILQ", ("u8", "u16", "u32", "u64", "u64"), strict=True)),
    **{"f": "f32", "d": "f64", "?": "bool", "P": "pointer"},
}


def of_ctype(ctype: object) -> _native.Type | bool | None:
    """None for a type of ctypes that is no number or c_void_p; False for anything else."""
    import ctypes

    if not isinstance(ctype, type) or not issubclass(ctype, ctypes.Array.__mro__[1]):
        return False
    name = BY_CODE.get(getattr(ctype, "_type_", ""))
    return TYPES[name] if name else None
