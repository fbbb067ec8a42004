"""Turns the tables' structs, which were scanned on Linux, into those of Windows.

The two agree on every type but `long`, which has 8 bytes on Linux and 4 on Windows.
tests/wheels/test_windows_layouts.py checks the result against NVIDIA's headers for Windows.
"""

from __future__ import annotations

import dataclasses
import functools
import math
import re
from collections.abc import Callable

from library import Field, Library, OverlayError

SCALARS = {"long": "i32", "unsigned long": "u32"}


def rounded_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def lay_out(library: Library, resolve: Callable[[str], str]) -> None:
    """Lays out again each struct that holds a `long` at any depth. `resolve` follows typedefs."""
    on_linux = dict(library.structs)

    @functools.cache
    def is_resized(name: str) -> bool:
        """Lays out a struct after those that it holds. Returns whether that resized it."""
        elements = {
            field: resolve(field.c_type.partition("[")[0]) for field in library.fields[name]
        }
        resized = [each for each in elements.values() if each in on_linux and is_resized(each)]
        if resized or not SCALARS.keys().isdisjoint(elements.values()):
            _lay_out_struct(library, name, elements)
        return library.structs[name] != on_linux[name]

    for name in on_linux:
        is_resized(name)


def _lay_out_struct(library: Library, name: str, elements: dict[Field, str]) -> None:
    """Recomputes the offsets. Fields that share an offset form a union, and move together."""
    placed: dict[Field, Field] = {}
    end, strictest, end_on_linux = 0, 1, 0
    for start in sorted({field.offset for field in elements}):
        union = {f: _measure(library, f, elements[f]) for f in elements if f.offset == start}
        if start < end_on_linux or any("." in field.path for field in union):
            raise OverlayError(f"{name} has a long and an unnamed struct; extend {__name__}.py")
        alignment = max(each for _, each in union.values())
        offset = rounded_up(end, alignment)
        for field, (size, _) in union.items():
            placed[field] = dataclasses.replace(field, offset=offset, size=size)
        end = offset + rounded_up(max(size for size, _ in union.values()), alignment)
        strictest = max(strictest, alignment)
        end_on_linux = start + max(field.size for field in union)
    library.fields[name] = [placed[field] for field in elements]
    library.structs[name] = rounded_up(end, strictest), strictest


def _measure(library: Library, field: Field, element: str) -> tuple[int, int]:
    """A field's size and alignment."""
    count = math.prod(map(int, re.findall(r"\[(\d+)\]", field.c_type)))
    scalar = 4 if element in SCALARS else field.size // count
    size, alignment = library.structs.get(element, (scalar, scalar))
    return size * count, alignment
