"""Makes a module's names on first access, from the entries that the build wrote for it."""

from __future__ import annotations

import os
import sys
from _thread import RLock

from softcu import _native
from softcu.bindings._module import Module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Objects are made under one lock, because types refer to each other, also across modules, and no
# thread may see one half made.
_making = RLock()
if sys.platform != "win32":
    os.register_at_fork(
        before=_making.acquire,
        after_in_parent=_making.release,
        after_in_child=_making._at_fork_reinit,  # type: ignore[attr-defined]
    )


class LazyModule(Module):
    def __init__(self, namespace: dict[str, Any]) -> None:
        super().__init__(namespace["__name__"])
        self.namespace = namespace
        sys.modules[self.name].__class__ = _native.LazyModule

    def attribute(self, name: str) -> Any:
        if name == "__all__":
            return self.public_names()
        # The import system asks for names such as __path__, and that must not read the entries
        # file.
        if name.startswith("__") or name not in self.entries:
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
        value = self.namespace[name] = self.get(name)
        return value

    def get(self, name: str) -> Any:
        from softcu.bindings import _makers  # Imported late, to keep the module's import quick.

        kind, *details = self.entry(name)
        make = getattr(_makers, f"make_{kind}")
        # These kinds may import a module, which must not happen while the lock is held.
        if kind in ("alias", "by_hand", "dtype"):
            return make(self, name, *details)
        with _making:
            if name not in self.made:
                self.made[name] = make(self, name, *details)
            return self.made[name]

    def type(self, description: Any) -> _native.Type:
        from softcu.bindings import _makers

        return _makers.type_of(self, description)
