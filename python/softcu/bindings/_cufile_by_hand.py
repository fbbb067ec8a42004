"""cuFile's functions that no rule describes. `cufile._name` is the bare C function."""

from __future__ import annotations

from softcu.bindings import cufile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# StatsLevel1 grew in CUDA 13.4. The other two levels start with it, so an older cuFile writes their
# remaining fields at lower offsets, and `_get_stats` moves them up.
VERSION_WITH_LONG_LEVEL1 = 1190
SHORT_LEVEL1_BYTES = 512


def op_status_error(status: int) -> str:
    """Words for one of cuFile's statuses."""
    known = abs(status) in cufile.OpError
    name: str = cufile.OpError(abs(status)).name if known else "UNKNOWN_ERROR"
    return name.lower().replace("_", " ")


def _get_stats(raw: Callable[[Any], None], stats: Any, struct: Any) -> None:
    raw(stats)
    if cufile.get_version() < VERSION_WITH_LONG_LEVEL1:
        memory = memoryview(struct.from_ptr(stats) if isinstance(stats, int) else stats)
        gap = bytes(cufile.StatsLevel1._type.size - SHORT_LEVEL1_BYTES)
        memory[SHORT_LEVEL1_BYTES:] = gap + memory[SHORT_LEVEL1_BYTES : -len(gap)]


def get_stats_l2(stats: int | cufile.StatsLevel2) -> None:
    """Calls cuFileGetStatsL2."""
    _get_stats(cufile._get_stats_l2, stats, cufile.StatsLevel2)


def get_stats_l3(stats: int | cufile.StatsLevel3) -> None:
    """Calls cuFileGetStatsL3."""
    _get_stats(cufile._get_stats_l3, stats, cufile.StatsLevel3)


def _count(iov: cufile.IOVec) -> int:
    if not isinstance(iov, cufile.IOVec):
        raise TypeError(f"argument 'iov' must be IOVec, not {type(iov).__name__}")
    return len(iov)


def readv(fh: int, iov: cufile.IOVec, file_offset: int, flags: int = 0) -> int:
    """Calls cuFileReadv. Returns the number of bytes."""
    return int(cufile._readv(fh, iov, _count(iov), file_offset, flags))


def writev(fh: int, iov: cufile.IOVec, file_offset: int, flags: int = 0) -> int:
    """Calls cuFileWritev. Returns the number of bytes."""
    return int(cufile._writev(fh, iov, _count(iov), file_offset, flags))
