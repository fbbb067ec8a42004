"""Makes a module's names on first access, from the entries that the build wrote for it."""

from __future__ import annotations

import marshal
import os
import sys
from _thread import RLock

from softcu import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Types refer to each other, also across modules, and no thread may see one half made.
_making = RLock()
os.register_at_fork(
    before=_making.acquire,
    after_in_parent=_making.release,
    after_in_child=_making._at_fork_reinit,  # type: ignore[attr-defined]
)


def entries_path(module: str) -> str:
    return os.path.join(os.path.dirname(__file__), f"{module}.entries")


def sibling(name: str) -> Any:
    return __import__(f"softcu.bindings.{name}", fromlist=["__name__"])


class Module:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.name: str = namespace["__name__"]
        with open(entries_path(self.name.rpartition(".")[2]), "rb", buffering=0) as file:
            facts, self.entries = marshal.loads(file.read())
        self.component: str = facts["component"]
        self.is_snake_case: bool = facts["is_snake_case"]
        self.status: str = facts["status"]
        self.errors: dict[int, str] = facts["errors"]
        self.too_small: int = facts["too_small"]
        self.missing_symbol: int = facts["missing"]
        self.made: dict[str, Any] = {}
        sys.modules[self.name].__class__ = _native.LazyModule

    def public_names(self) -> list[str]:
        return [name for name in self.entries if not name.startswith("_")]

    def entry(self, name: str) -> tuple[Any, ...]:
        entry: tuple[Any, ...] = marshal.loads(self.entries[name])
        return entry

    def attribute(self, name: str) -> Any:
        if name == "__all__":
            return self.public_names()
        if name not in self.entries:
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
        value = self.namespace[name] = self.get(name)
        return value

    def get(self, name: str) -> Any:
        from softcu.bindings import _makers

        kind, *details = self.entry(name)
        make = getattr(_makers, f"make_{kind}")
        if kind in (
            "alias",
            "by_hand",
            "dtype",
        ):  # These may import, which must not happen under the lock.
            return make(self, name, *details)
        with _making:
            if name not in self.made:
                self.made[name] = make(self, name, *details)
            return self.made[name]

    def type(self, description: Any) -> _native.Type:
        from softcu.bindings import _makers

        return _makers.type_of(self, description)
