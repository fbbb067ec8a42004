# The bindings have thousands of names, so none is written or compiled one by one. For each library,
# library.py reads the table (scanned from NVIDIA's headers) and the overlay (rules for what a
# header cannot say, such as which pointer is an output). c_types.py and functions.py turn those
# into entries: plain tuples that each describe one enum, struct or function. softcu.bindings makes
# the object from its entry on first access. The same data gives the type stubs, the Cython
# declarations and the short list of C signatures that the extension must be able to call.

"""Turns the tables and Python overlays under api/ into what the build of the package needs.

docs/python-internals.md and docs/cython.md describe the overlays' rows and the output.
"""

from __future__ import annotations

import argparse
import marshal
import sys
from pathlib import Path

import api_tables
from c_types import Entries, Types
from cython_module import CythonModule
from functions import describe_functions
from library import Library, OverlayError
from stubs import Stub

RULES = (
    *("ARGUMENT", "ARGUMENT_NAME", "AS_TYPE", "CHOICE", "DATA", "LENGTH", "NO_LIST"),
    *("GUARD", "NUMPY_ARRAY"),
    *("NUMPY_MEMBERS", "OTHER_SYMBOLS", "PREFIX", "PREPARE", "REQUEST", "TEXT"),
)
STATIC_RUNTIME_RELEASE = "12.9"


def write(path: Path, content: str | bytes) -> None:
    """Writes a file only if its content has changed, so that nothing is recompiled needlessly."""
    data = content.encode() if isinstance(content, str) else content
    if not path.exists() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def describe_errors(
    library: Library, entries: Entries, status: str
) -> tuple[Entries, dict[int, str]]:
    """The entries of the exception classes, and the class for each status (key 0: the default)."""
    if not library.is_snake_case:
        return {}, {}
    base, *more = library.overlay("EXCEPTION")[0]
    by_status = {0: base}
    if more:
        for member, value in entries[status][1][1:]:
            by_status[value] = member.removeprefix("ERROR_").title().replace("_", "") + "Error"
    classes = {name: ("error", base if value else "") for value, name in by_status.items()}
    return dict(classes), by_status


def write_module(types: Types, folder: Path) -> Entries:
    library = types.library
    status = types.public_names(library.api.status_type)[0]
    errors, error_by_status = describe_errors(library, types.entries, status)
    entries = types.entries | describe_functions(types) | errors
    entries |= {name: ("alias", other) for name, other in library.overlay("SYNONYM")}
    library.check_rules_are_used(*RULES)
    statuses = library.enums[library.api.status_type]
    facts = {
        "component": library.api.component,
        "is_snake_case": library.is_snake_case,
        "status": status,
        "errors": error_by_status,
        "too_small": sum(statuses[name] for (name,) in library.overlay("TOO_SMALL")),
        "missing": sum(statuses[name] for (name,) in library.overlay("MISSING_SYMBOL")),
    }
    # Each entry is marshalled separately, so that a module unpacks only those that are used.
    packed = {name: marshal.dumps(entry) for name, entry in sorted(entries.items())}
    write(folder / f"{library.module}.entries", marshal.dumps((facts, packed)))
    write(folder / f"{library.module}.pyi", Stub(entries, status, library.is_snake_case).text())
    return entries


def write_cython_module(library: Library, folder: Path, first_stub: int) -> list[str]:
    module = CythonModule(library)
    write(folder / f"{module.name}.pxd", module.pxd())
    write(folder / f"{module.name}.entries", marshal.dumps(module.description(first_stub), 2))
    return module.stubs()


def write_static_runtime(folder: Path) -> None:
    rows = api_tables.rows(api_tables.Api("cudart").table, "FUNCTION")
    names = [row[0] for row in rows if api_tables.holds(row[1], row[2], STATIC_RUNTIME_RELEASE)]
    write(folder / "static_runtime.inc", "".join(f"FUNCTION({name})\n" for name in names))


def main(folder: Path, is_windows: bool) -> None:
    driver = Types(Library("cuda_driver", is_windows))
    signatures = set()
    stubs: list[str] = []
    for overlay in sorted(api_tables.API.glob("*.python")):
        types = driver
        if overlay.stem != "cuda_driver":
            library = Library(overlay.stem, is_windows)
            if is_windows and library.overlay("LINUX_ONLY"):
                continue
            types = Types(library, driver if overlay.stem == "cudart" else None)
        entries = write_module(types, folder / "bindings")
        signatures |= {entry[2] for entry in entries.values() if entry[0] == "function"}
        stubs += write_cython_module(types.library, folder / "bindings", len(stubs))
    rows = [f"STUB({index}, {text})\n" for index, text in enumerate(stubs)]
    write(folder / "cython_stubs.inc", "".join(rows))
    write(folder / "signatures.inc", "".join(f"SIGNATURE({text})\n" for text in sorted(signatures)))
    write_static_runtime(folder)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--windows", action="store_true", help="describe the types as Windows has them")
arguments = parser.parse_args()
try:
    main(arguments.folder, arguments.windows)
except OverlayError as error:
    sys.exit(f"error: {error}")
