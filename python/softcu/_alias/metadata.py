"""What importlib.metadata says of the two packages that softcu stands in for.

Callers ask it for cuda-bindings' version to learn which calls there are. The answer must describe
softcu, also where another release of NVIDIA's package is installed.
"""

from __future__ import annotations

import importlib
import importlib.metadata
import os
from pathlib import Path

import softcu


class StandIn(importlib.metadata.Distribution):
    def __init__(self, module: str) -> None:
        self._module = module

    def read_text(self, filename: str) -> str | None:
        if filename != "METADATA":
            return None
        version = importlib.import_module(self._module).__version__
        return (
            f"Metadata-Version: 2.1\nName: {self._module.replace('.', '-')}\nVersion: {version}\n"
        )

    def locate_file(self, path: str | os.PathLike[str]) -> Path:
        return Path(softcu.__path__[0]).parent / path
