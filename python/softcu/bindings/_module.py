"""What the build wrote of one module: facts about its library, and an entry for each name."""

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
    def __init__(self, name: str) -> None:
        self.name = name
        with open(entries_path(self.name.rpartition(".")[2]), "rb", buffering=0) as file:
            facts, self.entries = marshal.loads(file.read())
        self.component: str = facts["component"]
        self.is_snake_case: bool = facts["is_snake_case"]
        self.status: str = facts["status"]
        self.errors: dict[int, str] = facts["errors"]
        self.too_small: int = facts["too_small"]
        self.missing_symbol: int = facts["missing"]
        self.made: dict[str, Any] = {}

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
