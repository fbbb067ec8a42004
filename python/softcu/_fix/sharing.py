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

    # Windows stops others from reading locked bytes, so we lock a byte past the file's end.
    LOCKED_BYTE = 1 << 30

    def _patiently(seconds: float, busy: type[OSError], action: Callable[[], object]) -> None:
        """Retries `action`, as Windows denies access to a file in use and has no way to wait."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with contextlib.suppress(busy):
                action()
                return
            time.sleep(0.02)
        action()

    @contextlib.contextmanager
    def locked(site: Path) -> Iterator[None]:
        """Windows cannot lock a folder, so this locks its own source file instead.

        That is enough, because one installation of softcu has only one store.
        """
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
        """Locks out other `softcu fix` commands. The lock leaves no file behind."""
        descriptor = os.open(site, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield
        finally:
            os.close(descriptor)

    def replace(staged: Path, path: Path) -> None:
        os.replace(staged, path)
