"""Installs packages from conda-forge into the checkout's .deps folder."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

from nvidia_wheels import DEPS, DOWNLOAD_SECONDS, alone


def environment(name: str, packages: list[str], sign: str) -> Path | None:
    """Returns a conda prefix under .deps, and creates it unless it already has the file `sign`.

    Returns None if it would have to be created, but micromamba is not installed.
    """
    prefix = DEPS / name
    with alone(name):
        if not (prefix / sign).exists():
            if not shutil.which("micromamba"):
                return None
            command = ["micromamba", "create", "-q", "-y", "-c", "conda-forge", "-p", str(prefix)]
            subprocess.run([*command, *packages], check=True, timeout=DOWNLOAD_SECONDS, stdout=2)
    return prefix
