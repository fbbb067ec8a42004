"""NVRTC's function that no rule describes. `nvrtc._name` is the bare C function."""

from __future__ import annotations

from softcu.bindings import nvrtc

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def nvrtcGetSupportedArchs() -> tuple[nvrtc.nvrtcResult, list[int]]:
    """Calls nvrtcGetSupportedArchs. Returns status, supportedArchs."""
    status, count = nvrtc.nvrtcGetNumSupportedArchs()
    archs: Any = None
    if not status:
        data = bytearray(4 * count)
        (status,) = nvrtc._nvrtcGetSupportedArchs(data)
        archs = None if status else memoryview(data).cast("i").tolist()
    return status, archs
