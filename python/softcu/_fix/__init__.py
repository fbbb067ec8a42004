"""`softcu fix`. docs/fix.md describes what it stores."""

from __future__ import annotations

import os

from softcu import _native


def on_import(package: str, needs_file: str, folder: str) -> None:
    """Preloads CUDA for `package`, which is about to be imported from the sys.path entry `folder`.

    The hooks that earlier releases have stored call this, so its arguments must not change.
    """
    stored = b""
    if os.path.isfile(needs_file) and os.path.getsize(needs_file) <= _native.largest_stored_needs:
        with open(needs_file, "rb") as file:
            stored = file.read()
    if needs := _native.needs_in(folder, package, stored):
        _native.preload(needs)
