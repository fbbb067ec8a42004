"""Changing files that other processes may be reading, or changing too."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

if sys.platform == "win32":
    import msvcrt
    import time
    from collections.abc import Callable

    # Windows keeps others from reading locked bytes, so the locked one lies past the file's end.
    LOCKED_BYTE = 1 << 30

    def _patiently(seconds: float, busy: type[OSError], action: Callable[[], object]) -> None:
        """Windows denies access to what another process has open, and offers no way to wait."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with contextlib.suppress(busy):
                action()
                return
            time.sleep(0.02)
        action()

    @contextlib.contextmanager
    def locked(site: Path) -> Iterator[None]:
        """Windows cannot lock a folder. This file stands for it, as its softcu has one store."""
        with open(__file__, "rb", buffering=0) as file:
            file.seek(LOCKED_BYTE)
            _patiently(60, OSError, lambda: msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1))
            try:
                yield
            finally:
                msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)

    def replace(staged: Path, path: Path) -> None:
        _patiently(5, PermissionError, lambda: os.replace(staged, path))

else:
    import fcntl

    @contextlib.contextmanager
    def locked(site: Path) -> Iterator[None]:
        """Keeps other commands out. The lock leaves no file, and ends with its process."""
        descriptor = os.open(site, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)

    def replace(staged: Path, path: Path) -> None:
        os.replace(staged, path)
