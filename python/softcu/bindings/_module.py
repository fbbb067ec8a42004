"""Reads a module's generated file: facts about its library, and an entry for each name."""

from __future__ import annotations

import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from softcu import _native


def entries_path(module: str) -> str:
    return os.path.join(os.path.dirname(__file__), f"{module}.entries")


def sibling(name: str) -> Any:
    return __import__(f"softcu.bindings.{name}", fromlist=["__name__"])


class Module:
    component: str
    is_snake_case: bool
    status: str
    errors: dict[int, str]
    too_small: int
    missing: int  # The status for a function that the library lacks
    entries: dict[str, bytes]

    def __init__(self, name: str) -> None:
        self.name = name
        self.made: dict[str, Any] = {}

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """Reads the file on first use, as many programs import modules they never use."""
            if name not in Module.__annotations__:
                raise AttributeError(name)
            with open(entries_path(self.name.rpartition(".")[2]), "rb", buffering=0) as file:
                facts, entries = marshal.loads(file.read())
            vars(self).update(facts, entries=entries)
            return vars(self)[name]

    def public_names(self) -> list[str]:
        return [name for name in self.entries if not name.startswith("_")]

    def entry(self, name: str) -> tuple[Any, ...]:
        entry: tuple[Any, ...] = marshal.loads(self.entries[name])
        return entry

    def get(self, name: str) -> Any:
        """The object that an entry describes."""
        raise NotImplementedError

    def type(self, description: Any) -> _native.Type:
        raise NotImplementedError
