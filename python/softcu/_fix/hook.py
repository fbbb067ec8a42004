"""Has softcu load a package's CUDA libraries just before Python loads that package.

`softcu fix` copies this file into site-packages, and `softcu fix --undo` removes it. It runs at
every start of Python, so it imports nothing that Python has not loaded by then.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType

STORE = "_softcu_fixes"
FILE_LOADERS = ("SourceFileLoader", "SourcelessFileLoader", "ExtensionFileLoader")

# For each top-level module, the fixed packages that provide it, each with its stored needs' path.
_fixes: "dict[str, dict[str, str]]" = {}
_helped: "set[tuple[str, str]]" = set()
_being_found: "set[str]" = set()


def _help(spec: "ModuleSpec") -> None:
    top, *below = spec.name.split(".")
    folder = str(spec.origin)
    for _ in range(1 + len(below) + (spec.submodule_search_locations is not None)):
        folder = os.path.dirname(folder)
    for package, needs_file in _fixes[top].items():
        if (package, folder) in _helped:
            continue
        try:
            from softcu._fix import on_import

            on_import(package, needs_file, folder)
        except Exception:
            pass  # The import then goes as it would have without softcu.
        _helped.add((package, folder))


def _help_when_loaded(spec: "ModuleSpec") -> None:
    """Defers the preloading until the module is really created.

    Programs also look for a spec just to see whether a package is installed, and that must not load
    any library.
    """
    loader = spec.loader
    if loader is None or type(loader).__name__ not in FILE_LOADERS:
        return
    create = loader.create_module

    def create_module(spec: "ModuleSpec") -> "ModuleType | None":
        vars(loader).pop("create_module", None)
        _help(spec)
        return create(spec)

    vars(loader)["create_module"] = create_module


class Finder:
    """Lets the other finders find a fixed package, and hooks the loader that they return.

    Python holds its import lock during `find_spec`, so nothing may be imported there.
    """

    @staticmethod
    def find_spec(
        name: str, path: "Sequence[str] | None" = None, target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        top = name.partition(".")[0]
        if top not in _fixes or name in _being_found:
            return None
        # Once a regular package is imported, its submodules need no help. A namespace package has
        # no file to hook, so any module below it may be the first to load.
        if name != top and getattr(sys.modules.get(top), "__file__", None):
            return None
        _being_found.add(name)
        try:
            for finder in list(sys.meta_path):
                spec = hasattr(finder, "find_spec") and finder.find_spec(name, path, target)
                if spec:
                    _help_when_loaded(spec)
                    return spec
            return None
        finally:
            _being_found.discard(name)


def install() -> None:
    """Reads the fixes of every store on sys.path.

    Each store's .pth file calls this, but Python imports only the first store's copy of this file,
    so that copy must serve them all.
    """
    for folder in sys.path:
        store = os.path.join(folder, STORE)
        if not os.path.isfile(f"{store}/fixes.txt"):
            continue
        with open(f"{store}/fixes.txt", "rb") as index:
            rows = [line.split() for line in index.read().decode(errors="replace").splitlines()]
        for package, *modules in filter(None, rows[1:]):
            for module in modules:
                _fixes.setdefault(module, {}).setdefault(package, f"{store}/{package}.json")
    if _fixes and Finder not in sys.meta_path:
        sys.meta_path.insert(0, Finder)
