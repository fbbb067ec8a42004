"""The attributes of a range of managed memory, which the driver and the runtime give alike."""

from __future__ import annotations

from softcu.bindings import _scalars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

ACCESSED_BY = 3  # The one attribute that is a list


def _room(size: int, argument: str) -> bytearray:
    size = _scalars.integer(size, f"argument {argument!r}")
    if not 0 <= size <= 2**24:
        raise ValueError(f"argument {argument!r} is negative or too large: {size}")
    return bytearray(max(4, -(-size // 4) * 4))


def _value(attribute: int, data: bytearray, size: int) -> int | list[int]:
    numbers = memoryview(data).cast("i").tolist()
    return numbers[: int(size) // 4] if int(attribute) == ACCESSED_BY else numbers[0]


def one(raw: Callable[..., Any], size: int, attribute: int, *range_: object) -> tuple[Any, Any]:
    data = _room(size, "dataSize")
    (status,) = raw(data, size, attribute, *range_)
    return status, None if status else _value(attribute, data, size)


def several(
    raw: Callable[..., Any], sizes: Sequence[int], attributes: Sequence[int], *rest: object
) -> tuple[Any, Any]:
    data = [_room(size, "dataSizes") for size in sizes]
    (status,) = raw(data, sizes, attributes, *rest)
    return status, None if status else list(map(_value, attributes, data, sizes))
