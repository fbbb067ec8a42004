"""Describes one module of the Cython layer: its .pxd file, its capsules and their C functions."""

from __future__ import annotations

import re
from typing import Any

import api_tables
from cython_types import CythonTypes, declaration, identifier
from functions import PER_THREAD, symbols_by_name
from library import Library, Prototype, groups


class CythonModule:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.types = CythonTypes(library)
        self.name = self.types.module
        self.statuses = library.enums[library.api.status_type]
        self.raises = next((status for (status,) in self.types.overlay("RAISES")), "")

        self.symbols = symbols_by_name(library)
        self.symbols |= {symbol: symbol for row in self.types.overlay("ALSO") for symbol in row}
        respellings = self.types.overlay("AS_TYPE")
        self.prototypes = {
            name: respelled(library.functions[symbol], name, respellings)
            for name, symbol in self.symbols.items()
        }
        for name, result, parameters in self.types.overlay("FUNCTION"):
            ((abi, c_type),) = groups(result)
            self.symbols[name] = name
            self.prototypes[name] = Prototype(
                (abi, c_type), [(abi, name, c_type) for abi, name, c_type in groups(parameters)]
            )

    def pxd(self) -> str:
        functions = [self._declaration(name, each) for name, each in self.prototypes.items()]
        head = f"# The C functions of softcu.bindings.{self.name}. softcu's build wrote this file."
        return "\n".join([head, self.types.text(), *functions, ""])

    def _declaration(self, name: str, prototype: Prototype) -> str:
        abi, result = prototype.result
        for c_type in result, *(c_type for _, _, c_type in prototype.parameters):
            self.types.declare(c_type)
        parameters = ", ".join(
            declaration(c_type, identifier(each)) for _, each, c_type in prototype.parameters
        )
        # Without a value that signals an exception, Cython would take the GIL after every call to
        # check for one.
        value = self.raises if self.raises in self.statuses else f"<{result}>{self.raises}"
        failure = f"except? {value}" if abi == "status" and self.raises else "noexcept"
        return f"cdef {result} {name}({parameters}) {failure} nogil"

    def _capsule_name(self, prototype: Prototype) -> str:
        result = self.types.spelling(prototype.result[1])
        parameters = ", ".join(self.types.spelling(c_type) for _, _, c_type in prototype.parameters)
        return f"{result}{'' if result.endswith('*') else ' '}({parameters or 'void'})"

    def description(self, first_stub: int) -> tuple[Any, ...]:
        """What softcu/bindings/_capsules.py reads."""
        component, _, absent, unsupported = api_tables.rows(self.library.api.overlay, "LIBRARY")[0]
        raised = self.statuses.get(self.raises) or int(self.raises or 0)
        rows = []
        for name, symbol in self.symbols.items():
            others = self.library.rule("OTHER_SYMBOLS", symbol) or []
            twins = [symbol + end for end in PER_THREAD if symbol + end in self.library.functions]
            symbols = " ".join([symbol, *(other.replace("%", name) for other in others)])
            rows.append((name, self._capsule_name(self.prototypes[name]), symbols, "".join(twins)))
        statuses = self.statuses[absent], self.statuses[unsupported], raised
        return component, statuses, first_stub, rows

    def stubs(self) -> list[str]:
        """Each function's kind of stub and C++ type, in the order of the description's rows."""
        return [self._stub(name, prototype) for name, prototype in self.prototypes.items()]

    def _stub(self, name: str, prototype: Prototype) -> str:
        result = prototype.result[0]
        is_librarys = self.symbols[name] in self.library.functions
        guard = self.library.rule("GUARD", name) if is_librarys and result == "status" else None
        kind = "keep_errors_apart" if guard == ["last_error"] else "forward"
        return f"{kind}, {result}({', '.join(abi for abi, _, _ in prototype.parameters)})"


def respelled(prototype: Prototype, function: str, rows: list[list[str]]) -> Prototype:
    parameters = prototype.parameters
    for functions, pattern, replacement in rows:
        if re.fullmatch(functions, function):
            parameters = [
                (abi, name, re.sub(pattern, replacement, c_type))
                for abi, name, c_type in parameters
            ]
    return Prototype(prototype.result, parameters)
