"""Times a Python callback from its enqueueing to its end, beside ctypes with cuda.bindings.

Each kind has processes of its own: softcu leaves Python's thread state with the driver's thread,
which would speed the peer up too.
"""

from __future__ import annotations

import ctypes
import importlib
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

KINDS = ("direct", "queued", "ctypes")
PROCESSES = 3
ROUNDS = 21
BATCH = 500


def nothing(data: object) -> None:
    pass


def batch_of(kind: str, driver: Any, stream: Any) -> Callable[[], bool]:
    if kind == "queued":
        from softcu.callback import enqueue

        return lambda: [enqueue(stream, nothing, 0) for _ in range(BATCH)][-1].exception(60) is None

    function: Any = nothing
    if kind == "ctypes":
        # The peer gets its best case: one C function, made beforehand, for all callbacks.
        c_function = vars(nothing)["kept"] = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(nothing)
        function = driver.CUhostFn(ctypes.cast(c_function, ctypes.c_void_p).value)

    def batch() -> bool:
        results = [driver.cuLaunchHostFunc(stream, function, 0) for _ in range(BATCH)]
        return not driver.cuStreamSynchronize(stream)[0] and not results[-1][0]

    return batch


def time_here(kind: str, package: str) -> float:
    driver = importlib.import_module(f"{package}.bindings.driver")
    driver.cuInit(0)
    driver.cuCtxSetCurrent(driver.cuDevicePrimaryCtxRetain(0)[1])
    batch = batch_of(kind, driver, driver.cuStreamCreate(1)[1])
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        if not batch():
            raise RuntimeError(f"a {kind} callback failed")
        times.append((time.perf_counter() - start) / BATCH * 1e9)
    return statistics.median(times)


def measure(peer: str) -> dict[str, float]:
    """Each kind's median nanoseconds for one callback of a batch."""

    def time_elsewhere(kind: str) -> float:
        command = [sys.executable, __file__, kind, peer if kind == "ctypes" else "softcu"]
        return float(subprocess.check_output(command, timeout=120))

    rounds = [[time_elsewhere(kind) for kind in KINDS] for _ in range(PROCESSES)]
    return dict(zip(KINDS, map(statistics.median, zip(*rounds, strict=True)), strict=True))


if __name__ == "__main__":
    print(time_here(*sys.argv[1:]))
