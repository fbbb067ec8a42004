"""The driver's functions that no rule describes. `driver._name` is the bare C function."""

from __future__ import annotations

from softcu import _native
from softcu.bindings import _hooks, _ranges, _scalars, driver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

LONGEST_COREDUMP_PATH = 1024

# The driver writes to a link's options, and to the logs that they point to, until it is destroyed.
_link_options: dict[int, object] = {}


def cuLinkCreate(
    numOptions: int, options: Sequence[int] | None, optionValues: Sequence[object] | None
) -> tuple[driver.CUresult, driver.CUlinkState]:
    """Calls cuLinkCreate. Returns status, stateOut."""
    subject = "cuLinkCreate() argument 'optionValues'"
    call = _hooks.Call(driver._module, "cuLinkCreate", subject, {"options": options})
    values = _hooks.option_values(call, optionValues, "options", "CUjit_option")
    keys = _native.make_array(
        driver.CUjit_option._type, options or (), "cuLinkCreate() argument 'options'"
    )
    status, state = driver._cuLinkCreate(numOptions, keys, values)
    if state is not None:
        _link_options[int(state)] = keys, values
    return status, state


def cuLinkDestroy(state: Any) -> tuple[driver.CUresult]:
    """Calls cuLinkDestroy. Returns status."""
    # Remove the entry before the call: afterwards another thread's new link may reuse the address.
    options = _link_options.pop(int(driver.CUlinkState(state)), None)
    (status,) = driver._cuLinkDestroy(state)
    del options
    return (status,)


def cuMemRangeGetAttribute(
    dataSize: int, attribute: int, devPtr: object, count: int
) -> tuple[driver.CUresult, Any]:
    """Calls cuMemRangeGetAttribute. Returns status, data."""
    return _ranges.one(driver._cuMemRangeGetAttribute, dataSize, attribute, devPtr, count)


def cuMemRangeGetAttributes(
    dataSizes: Sequence[int],
    attributes: Sequence[int],
    numAttributes: int,
    devPtr: object,
    count: int,
) -> tuple[driver.CUresult, list[Any]]:
    """Calls cuMemRangeGetAttributes. Returns status, data."""
    raw = driver._cuMemRangeGetAttributes
    return _ranges.several(raw, dataSizes, attributes, numAttributes, devPtr, count)


def cuPointerGetAttributes(
    numAttributes: int, attributes: Sequence[int], ptr: object
) -> tuple[driver.CUresult, list[Any]]:
    """Calls cuPointerGetAttributes. Returns status, data."""
    subject = "cuPointerGetAttributes() argument 'attributes'"
    keys = _native.make_array(driver.CUpointer_attribute._type, attributes, subject)
    cells = [_native.make_cell(driver._choices_CUpointer_attribute(key)) for key in attributes]
    status: Any
    (status,) = driver._cuPointerGetAttributes(
        numAttributes, keys, [cell.getPtr() for cell in cells], ptr
    )
    values: Any = None if status else [_native.read_cell(cell) for cell in cells]
    return status, values


def _coredump_kind(attrib: int) -> str:
    name: str = driver.CUcoredumpSettings(_scalars.integer(attrib, "argument 'attrib'")).name
    if name.endswith(("_FILE", "_PIPE")):
        return "text"
    return "flags" if name.endswith("_FLAGS") else "switch"


def _get_coredump_attribute(raw: Callable[..., Any], attrib: int) -> tuple[driver.CUresult, Any]:
    kind = _coredump_kind(attrib)
    data = bytearray({"text": LONGEST_COREDUMP_PATH, "flags": 4, "switch": 1}[kind])
    (status,) = raw(attrib, data, len(data))
    if status:
        return status, None
    if kind == "text":
        return status, bytes(data.partition(b"\0")[0])
    return status, bool(data[0]) if kind == "switch" else int.from_bytes(data, "little")


def _set_coredump_attribute(
    raw: Callable[..., tuple[driver.CUresult]], attrib: int, value: Any
) -> tuple[driver.CUresult]:
    kind = _coredump_kind(attrib)
    if kind == "text":
        if not isinstance(value, bytes | bytearray):
            raise TypeError(f"argument 'value' must be bytes, not {type(value).__name__}")
        return raw(attrib, bytearray(value + b"\0"), len(value) + 1)
    number = _native.to_integer(
        _scalars.TYPES["u32" if kind == "flags" else "bool"], value, "argument 'value'"
    )
    data = bytearray(number.to_bytes(4 if kind == "flags" else 1, "little"))
    return raw(attrib, data, len(data))


def cuCoredumpGetAttribute(attrib: int) -> tuple[driver.CUresult, Any]:
    """Calls cuCoredumpGetAttribute. Returns status, value."""
    return _get_coredump_attribute(driver._cuCoredumpGetAttribute, attrib)


def cuCoredumpGetAttributeGlobal(attrib: int) -> tuple[driver.CUresult, Any]:
    """Calls cuCoredumpGetAttributeGlobal. Returns status, value."""
    return _get_coredump_attribute(driver._cuCoredumpGetAttributeGlobal, attrib)


def cuCoredumpSetAttribute(attrib: int, value: bytes | int) -> tuple[driver.CUresult]:
    """Calls cuCoredumpSetAttribute. Returns status."""
    return _set_coredump_attribute(driver._cuCoredumpSetAttribute, attrib, value)


def cuCoredumpSetAttributeGlobal(attrib: int, value: bytes | int) -> tuple[driver.CUresult]:
    """Calls cuCoredumpSetAttributeGlobal. Returns status."""
    return _set_coredump_attribute(driver._cuCoredumpSetAttributeGlobal, attrib, value)
