"""Reads the rows of src/catalog/majors.def. The comment at its head describes them."""

from __future__ import annotations

import re
from pathlib import Path

ROWS = Path(__file__).resolve().parent.parent / "src/catalog/majors.def"


def pairs(stack: str, fact: str) -> dict[int, dict[str, str]]:
    """The KEY=VALUE pairs of one fact, for each major of "CUDA" or "ROCM"."""
    found = {}
    for major, row in re.findall(
        rf"^{stack}_MAJOR\((\d+),(.*?\))\)$", ROWS.read_text(), re.M | re.S
    ):
        text = "".join(re.findall(rf"\b{fact}\(([^)]*)\)", row))
        found[int(major)] = dict(re.findall(r'([^\s"=]+)=([^\s"]+)', text))
    return found


def releases(stack: str) -> dict[str, str]:
    """Each release that is scanned, oldest first, with the package version or suite that holds it."""
    return {key: value for row in pairs(stack, "RELEASES").values() for key, value in row.items()}
