"""How calls scale from one thread to two, beside cuda.bindings. Run it with a free-threaded Python."""

from __future__ import annotations

import importlib
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

CALLS = 200_000
ROUNDS = 9

# None of these needs a GPU, and none takes a lock in NVIDIA's library.
STATEMENTS = {
    "nvrtcVersion": ("nvrtc", "api.nvrtcVersion()"),
    "nvrtcGetErrorString": ("nvrtc", "api.nvrtcGetErrorString(success)"),
    "a new CUstream": ("driver", "api.CUstream(1)"),
}


def millions_a_second(package: str, module: str, statement: str, threads: int) -> float:
    names: dict[str, Any] = {"api": importlib.import_module(f"{package}.bindings.{module}")}
    names["success"] = importlib.import_module(f"{package}.bindings.nvrtc").nvrtcResult(0)
    exec(f"def loop(count):\n  for _ in range(count): {statement}", names)
    names["loop"](1)
    start = threading.Barrier(threads)

    def timed(_: int) -> float:
        start.wait()
        began = time.perf_counter()
        names["loop"](CALLS)
        return time.perf_counter() - began

    with ThreadPoolExecutor(threads) as pool:
        return threads * CALLS / max(pool.map(timed, range(threads))) / 1e6


def main() -> None:
    print(
        "| Millions of calls a second | softcu, 1 and 2 threads | Scaling | cuda.bindings | Scaling |"
    )
    print("|---|---|---|---|---|")
    for label, (module, statement) in STATEMENTS.items():
        ways = [(package, threads) for package in ("softcu", "cuda") for threads in (1, 2)]
        rounds = [
            [millions_a_second(p, module, statement, n) for p, n in ways] for _ in range(ROUNDS)
        ]
        best = [max(column) for column in zip(*rounds, strict=True)]
        cells = [f"{one:.1f}, {two:.1f} | {two / one:.2f}x" for one, two in (best[:2], best[2:])]
        print(f"| {label} | {' | '.join(cells)} |", flush=True)
    if getattr(sys, "_is_gil_enabled", lambda: True)():
        sys.exit("the GIL was on, so these figures say nothing of free threading")


if __name__ == "__main__":
    main()
