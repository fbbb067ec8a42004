"""The runtime's functions that no rule describes. `runtime._name` is the bare C function."""

from __future__ import annotations

from softcu.bindings import _libraries, _ranges, runtime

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
    import ctypes

    address = _libraries.load("cudart").symbol("cudaRuntimeGetVersion")
    version = ctypes.c_int()
    status = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(address or 0)(ctypes.byref(version))
    value: Any = None if status else version.value
    return runtime.cudaError_t(status), value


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
