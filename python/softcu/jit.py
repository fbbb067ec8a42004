"""Compiles CUDA C++ at run time, with NVRTC and the headers that match it. It needs no GPU."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import softcu
from softcu import _native

__all__ = ["Output", "compile"]


@dataclass(frozen=True)
class Output:
    """Give `code` to cuModuleLoadData. `log` has the compiler's warnings, `warnings` softcu's."""

    code: bytes = field(repr=False)
    format: Literal["ptx", "cubin"]
    log: str
    compiler: softcu.Component
    warnings: list[str]


def compile(
    source: str | bytes,
    *,
    name: str = "kernel.cu",
    arch: str = "",
    format: Literal["ptx", "cubin"] | None = None,
    flags: Iterable[str] = (),
    cuda_major: int = 0,
) -> Output:
    """Raises softcu.Error, with the log, if the source does not compile.

    `arch` is such as "sm_90" or "compute_80". With no `format`, an "sm_" architecture gives cubin
    and any other PTX; but it is cubin wherever the driver is too old for this NVRTC's PTX.
    """
    softcu._query(name, cuda_major, "")
    if not isinstance(source, str | bytes):
        raise TypeError(f"source must be str or bytes, not {type(source).__name__}")
    if not isinstance(arch, str):
        raise TypeError(f"arch must be str, not {type(arch).__name__}")
    if format not in ("ptx", "cubin", None):
        raise ValueError(f"format must be 'ptx', 'cubin' or None, not {format!r}")
    is_sequence = isinstance(flags, Iterable) and not isinstance(flags, str | bytes)
    words = list(flags) if is_sequence else []
    if not is_sequence or not all(isinstance(word, str) for word in words):
        raise TypeError(f"flags must be a list of str, not {flags!r}")
    text = source.encode() if isinstance(source, str) else source
    return Output(*_native.compile(text, name, arch, format or "", words, cuda_major))
