"""The C functions of the Cython layer, as the build described them for each module."""

from __future__ import annotations

import marshal
import os

import softcu
from softcu import _native
from softcu.bindings import _libraries
from softcu.bindings._module import entries_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def _read(module: str) -> Any:
    with open(entries_path(module.rpartition(".")[2]), "rb", buffering=0) as file:
        return marshal.loads(file.read())


def _in_use(symbols: str, per_thread_symbol: str) -> str:
    return per_thread_symbol if _libraries.IS_PER_THREAD and per_thread_symbol else symbols


def capsules(module: str) -> dict[str, object]:
    """A module's `__pyx_capi__`. It loads no library."""
    component, statuses, first_stub, rows = _read(module)
    static_runtime = _libraries.STATIC_RUNTIME if os.path.exists(_libraries.STATIC_RUNTIME) else ""
    functions = [(name, signature, _in_use(own, twin)) for name, signature, own, twin in rows]
    return _native.make_capsules(component, statuses, static_runtime, first_stub, functions)


class FunctionPointers:
    """The addresses of a library's own functions, keyed by "__" + symbol; 0 if one is missing."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._addresses: dict[str, int] = {}

    def all(self) -> dict[str, int]:
        if not self._addresses:
            component, _, _, rows = _read(self._module)
            try:
                found = _native.find_addresses(component, [_in_use(*row[2:]) for row in rows])
            except softcu.Error as error:
                raise _libraries.not_found(error) from None
            keys = ["__" + row[2].partition(" ")[0] for row in rows]
            self._addresses = dict(zip(keys, found, strict=True))
        return self._addresses

    def one(self, key: str) -> int:
        return self.all()[key]
