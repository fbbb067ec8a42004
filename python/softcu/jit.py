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
    """The result of a successful compilation. It can be pickled.

    Attributes:
        code: The PTX or the cubin. Pass it to `cuModuleLoadData`.
        format: Which of the two `code` holds.
        log: NVRTC's log, which holds its warnings about the source.
        compiler: The NVRTC library that compiled the source.
        warnings: softcu's own warnings, for example that the headers are from another release.
    """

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
    """Compiles CUDA C++ to PTX or a cubin.

    Args:
        source: The source text.
        name: The source's path in the compiler's messages. NVRTC looks for `#include "x.h"` first
            in this path's folder, which for a bare name is the working directory.
        arch: The GPU architecture, such as "sm_90" or "compute_80". With "", PTX is for NVRTC's
            default architecture, and a cubin is for the first GPU.
        format: By default an `arch` such as "sm_90" gives a cubin, and any other gives PTX. If the
            driver is too old to read this NVRTC's PTX, the default is a cubin for the first GPU.
        flags: More flags for NVRTC, such as "-I/my/headers" or "-DN=4".
        cuda_major: Use the NVRTC of this CUDA major version, such as 12. With 0, softcu chooses.

    Raises:
        softcu.Error: NVRTC is missing, or the source does not compile. The message has NVRTC's log.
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
