"""Checks the rules of docs/architecture.md that show in the source. Each check lists breaches."""

from __future__ import annotations

import re
from pathlib import Path

# Each layer may use only those that come before it.
LAYERS = [
    "base",
    "os",
    "binary",
    "catalog",
    "discover",
    "resolve",
    "load",
    "bind",
    "link",
    "jit",
    "cufile",
    "callback",
    "subject",
    "launch",
    "doctor",
    "build",
    "cli",
]

# Besides bind and load, the os layer implements symbol lookup, and search.cpp exposes the public
# Library.symbol to Python.
MAY_LOOK_UP = ("src/bind/", "src/load/", "src/os/", "python/native/search.cpp")
LOOKUP = re.compile(
    r"\b(?:find_symbol|softcu_symbol|dlv?sym|GetProcAddress|Library::symbol)\b|(?:\.|->)symbol *\("
)


def sources(root: Path, *folders: str) -> dict[str, str]:
    paths = [path for folder in folders for path in sorted((root / folder).rglob("*"))]
    return {
        path.relative_to(root).as_posix(): path.read_text()
        for path in paths
        if path.suffix in (".cpp", ".hpp", ".c", ".h", ".py")
    }


def layers_out_of_order(root: Path) -> list[str]:
    breaches = []
    for name, text in sources(root, "src").items():
        own = name.split("/")[1]
        if own not in LAYERS:
            breaches.append(f"{name} is in none of the layers that tools/structure.py lists")
            continue
        allowed = LAYERS[: LAYERS.index(own) + 1]
        used = re.findall(r'#include "(\w+)/', text)
        breaches += [f"{name} uses the later layer {each}" for each in used if each not in allowed]
    return breaches


def stray_lookups(root: Path) -> list[str]:
    """Finds symbol lookups that bypass src/bind, whose result may be called with the wrong ABI."""
    return [
        f"{name}:{number} looks a symbol up with `{found[0]}`; go through src/bind"
        for name, text in sources(root, "src", "python/native", "python/softcu").items()
        if not name.startswith(MAY_LOOK_UP)
        for number, line in enumerate(text.splitlines(), 1)
        if not line.lstrip().startswith("# " if name.endswith(".py") else "//")
        and (found := LOOKUP.search(line))
    ]
