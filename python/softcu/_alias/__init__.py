"""Makes `cuda.bindings` and `cuda.pathfinder` other names of softcu's modules.

Each module is imported once, under softcu's name, so both names give the same classes. The rest of
`cuda`, such as `cuda.core`, is left to Python.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec

import softcu

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from importlib.metadata import Distribution, DistributionFinder
    from types import ModuleType

PACKAGES = ("cuda.bindings", "cuda.pathfinder")

# `softcu run --alias-cuda` puts this folder first on PYTHONPATH.
SITE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "site")


def _is_aliased(name: str) -> bool:
    return ".".join(name.split(".")[:2]) in PACKAGES


def _own_name(name: str) -> str:
    return "softcu" + name.removeprefix("cuda")


class NamespacePath:
    """The `__path__` of `cuda`. Like a namespace package's, it follows changes to sys.path."""

    def _folders(self) -> list[str]:
        entries = [entry for entry in sys.path if isinstance(entry, str) and entry != SITE]
        return list(filter(os.path.isdir, (os.path.join(entry, "cuda") for entry in entries)))

    def __iter__(self) -> Iterator[str]:
        return iter(self._folders())

    def __len__(self) -> int:
        return len(self._folders())

    def __getitem__(self, index: int) -> str:
        return self._folders()[index]


class Alias:
    """The first finder on sys.meta_path, and its loader."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not _is_aliased(name):
            return None
        # Only find softcu's module. Importing it must wait, as Python holds its import lock here.
        folders = softcu.__path__ if name in PACKAGES else path
        for finder in sys.meta_path:
            own = hasattr(finder, "find_spec") and finder.find_spec(_own_name(name), folders)
            if own:
                spec = ModuleSpec(name, cls, origin=own.origin)  # type: ignore[arg-type]
                spec.submodule_search_locations = own.submodule_search_locations
                return spec
        return None

    @staticmethod
    def find_distributions(context: DistributionFinder.Context | None = None) -> list[Distribution]:
        """Answers only a query by name, so that lists of installed packages stay true."""
        name = (context and context.name) or ""
        module = name.lower().replace("-", ".").replace("_", ".")
        if module not in PACKAGES:
            return []
        from softcu._alias.metadata import StandIn

        return [StandIn(module)]

    @staticmethod
    def create_module(spec: ModuleSpec) -> ModuleType:
        """Returns softcu's module itself, since another thread might import a placeholder."""
        module = __import__(_own_name(spec.name), fromlist=["__name__"])
        spec.loader_state = module.__spec__
        return module

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        """Restores the module's own `__spec__`, which Python has just replaced with the alias's."""
        module.__spec__ = module.__spec__.loader_state  # type: ignore[union-attr]


class Namespace:
    """The last finder on sys.meta_path. It supplies `cuda` if no installed package does."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != "cuda":
            return None
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = NamespacePath()  # type: ignore[assignment]
        return spec


def install() -> None:
    if Alias in sys.meta_path:
        return
    for name in PACKAGES:
        if (module := sys.modules.get(name)) is not None:
            raise softcu.Error(
                f"{name} is already imported, from {getattr(module, '__file__', 'elsewhere')}, "
                "so softcu cannot take its place",
                f"call softcu.alias_cuda() before importing anything that uses {name}, "
                "or start the program with softcu run --alias-cuda",
            )
    sys.meta_path[:] = [Alias, *sys.meta_path, Namespace]
