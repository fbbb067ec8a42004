"""Installs packages from conda-forge into the checkout's .deps folder."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

from nvidia_wheels import DEPS, DOWNLOAD_SECONDS, alone


def environment(name: str, packages: list[str], sign: str) -> Path | None:
    """The prefix, which is installed unless it has the file `sign`; None without micromamba."""
    prefix = DEPS / name
    with alone(name):
        if not (prefix / sign).exists():
            if not shutil.which("micromamba"):
                return None
            command = ["micromamba", "create", "-q", "-y", "-c", "conda-forge", "-p", str(prefix)]
            subprocess.run([*command, *packages], check=True, timeout=DOWNLOAD_SECONDS, stdout=2)
    return prefix
