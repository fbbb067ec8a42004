"""The lists of numbers that nvml and cufile give."""

from __future__ import annotations

import sys

from softcu import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# The buffer format code for int64_t. A `long` has only 32 bits on Windows.
_WIDE = "q" if sys.platform == "win32" else "l"
CODES = {
    **dict(zip(("i8", "i16", "i32", "i64"), "bhi" + _WIDE, strict=True)),
    **dict(zip(("u8", "u16", "u32", "u64"), "BHI" + _WIDE.upper(), strict=True)),
    **{"f32": "f", "f64": "d", "pointer": _WIDE},
}


class Numbers(_native.BufferList):
    """A list that is also a buffer of its C type, since cuda.bindings gives arrays."""

    __slots__ = ("_code",)

    def __init__(self, code: str, items: Iterable[Any]) -> None:
        super().__init__(items)
        self._code = code

    def _packed(self) -> object:
        """The array that the buffer protocol exports: a copy, so the list may still change."""
        from array import array

        return array(self._code, self)

    def tolist(self) -> list[Any]:
        return list(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Numbers, (self._code, list(self))
