"""The runtime's functions that no rule describes. `runtime._name` is the bare C function."""

from __future__ import annotations

from softcu import _native
from softcu.bindings import _functions, _libraries, _ranges, runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


def cudaMemRangeGetAttribute(
    dataSize: int, attribute: int, devPtr: object, count: int
) -> tuple[runtime.cudaError_t, Any]:
    """Calls cudaMemRangeGetAttribute. Returns status, data."""
    return _ranges.one(runtime._cudaMemRangeGetAttribute, dataSize, attribute, devPtr, count)


def cudaMemRangeGetAttributes(
    dataSizes: Sequence[int],
    attributes: Sequence[int],
    numAttributes: int,
    devPtr: object,
    count: int,
) -> tuple[runtime.cudaError_t, list[Any]]:
    """Calls cudaMemRangeGetAttributes. Returns status, data."""
    raw = runtime._cudaMemRangeGetAttributes
    return _ranges.several(raw, dataSizes, attributes, numAttributes, devPtr, count)


def getLocalRuntimeVersion() -> tuple[runtime.cudaError_t, int]:
    """The version of the machine's shared runtime. It raises if there is none."""
    name = "cudaRuntimeGetVersion"
    address = _native.look_up(_libraries.load("cudart"), name)
    details = runtime._module.entry(name)[1:]
    result: Any = _functions.make_function(runtime._module, name, *details, address=address)()
    return result[0], result[1]


def make_cudaExtent(w: int, h: int, d: int) -> runtime.cudaExtent:
    extent = runtime.cudaExtent()
    extent.width, extent.height, extent.depth = w, h, d
    return extent


def make_cudaPitchedPtr(d: Any, p: int, xsz: int, ysz: int) -> runtime.cudaPitchedPtr:
    pointer = runtime.cudaPitchedPtr()
    pointer.ptr, pointer.pitch, pointer.xsize, pointer.ysize = d, p, xsz, ysz
    return pointer


def make_cudaPos(x: int, y: int, z: int) -> runtime.cudaPos:
    position = runtime.cudaPos()
    position.x, position.y, position.z = x, y, z
    return position
