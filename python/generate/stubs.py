"""Writes a module's type stub from its entries."""

from __future__ import annotations

import keyword
from typing import Any

from c_types import Description, Entries

HEADER = """\
# Written when softcu was built, from its API tables.
import builtins as _builtins
import ctypes as _ctypes
from _ctypes import CFuncPtr as _CFuncPtr
from collections.abc import Sequence as _Sequence
from typing import Any as _Any, SupportsIndex as _Index, SupportsInt as _SupportsInt

from typing_extensions import Buffer as _Buffer

from softcu import _native
from softcu.bindings import _enum, _errors, _structs, driver as _driver

_int = _builtins.int
_bytes = _builtins.bytes
_Number = _Index | _SupportsInt
_Pointer = _Index | _SupportsInt | _ctypes.c_void_p | _CFuncPtr | None
_Address = _Pointer | _Buffer
_Parameters = _Address | tuple[_Sequence[_Any], _Sequence[type[_Any] | None]]
"""


class Stub:
    def __init__(self, entries: Entries, status: str, is_snake_case: bool) -> None:
        self.entries = entries
        self.status = status
        self.is_snake_case = is_snake_case
        self.text_type = "str" if is_snake_case else "_bytes"

    def given(self, description: Description) -> str:
        """The annotation for a value that is returned."""
        match description:
            case None:
                return "_Any"
            case "text" | "text_field" | ("characters", _, _):
                return self.text_type
            case ("array" | "list", element, *_):
                is_array = self.is_snake_case and element in self.entries
                return self.given(element) if is_array else f"list[{self.given(element)}]"
            case "bool" | "bool32":
                return "bool"
            case "f32" | "f64":
                return "float"
        return description if description in self.entries else "_int"

    def taken(self, description: Description) -> str:
        """The annotation for a value that is passed in."""
        if isinstance(description, tuple) and description[0] != "characters":
            element = self.taken(description[1])
            return f"_Sequence[{element}] | {element} | None"
        special = {"address": "_Address", "pointer": "_Pointer", "kernel_parameters": "_Parameters"}
        special["text_field"] = "str | _bytes | _Pointer"
        if description in special:
            return special[description]
        if description == "text" and self.is_snake_case:
            return "str | _bytes"
        entry = self.entries.get(description)
        if entry is None:
            return "_Number" if self.given(description) == "_int" else self.given(description)
        if entry[0] == "struct" or entry[-1] == "CUuuid":
            return f"{description} | _int" if self.is_snake_case else str(description)
        return "_int" if entry[0] == "enum" else "_Pointer"

    def function(self, name: str, result: str, result_type: Description, plans: Any) -> str:
        inputs, outputs = [], [self.given(result_type)] if result_type else []
        for plan in plans:
            description = plan.get("type")
            is_text = isinstance(description, tuple) and description[0] == "characters"
            if plan["mode"].endswith("list") and not is_text:
                description = "list", description
            if plan.get("is_returned"):
                outputs.append(self.given(description))
            if plan["mode"] in ("value", "reference", "buffer", "list", "kernel_parameters"):
                optional = " | None" if plan.get("is_optional") else ""
                optional += " | _Index" if plan.get("takes_address") else ""
                default = " = 0" if "default" in plan else ""
                inputs.append(f"{plan['name']}: {self.taken(description)}{optional}{default}")
        if not self.is_snake_case:
            outputs.insert(0, self.status)
        is_bare = self.is_snake_case and len(outputs) < 2
        returned = "".join(outputs) or "None" if is_bare else f"tuple[{', '.join(outputs)}]"
        return f"def {name}({', '.join(inputs)}) -> {returned}: ..."

    def struct(self, name: str, fields: Any, options: Any) -> str:
        lines = [f"class {name}(_structs.{'Records' if self.is_snake_case else 'Struct'}):"]
        for field, _, description, _, _ in fields:
            given = "_Any" if "numpy" in options.get(field, ()) else self.given(description)
            lines += [
                "    @_builtins.property",
                f"    def {field}(self) -> {given}: ...",
                f"    @{field}.setter",
                f"    def {field}(self, value: {self.taken(description)}) -> None: ...",
            ]
        return "\n".join(lines)

    def entry(self, name: str) -> str:
        match self.entries[name]:
            case ("constant", _):
                return f"{name}: _int"
            case ("alias", other):
                return f"{name} = {other}"
            case ("import", _, other):
                return f"{name} = _driver.{other}"
            case ("shared_handle", _, other):
                return f"class {name}(_driver.{other}): ..."
            case ("handle", _) if name == "CUstream":
                method = "def __cuda_stream__(self) -> tuple[_int, _int]: ..."
                return f"class {name}(_native.Handle):\n    {method}"
            case ("handle", _):
                return f"class {name}(_native.Handle): ..."
            case ("enum", members, _):
                names = [member for member, _ in members if member.isidentifier()]
                lines = [
                    f"    {member}: {name}" for member in names if not keyword.iskeyword(member)
                ]
                return "\n".join([f"class {name}(_enum.Enum):", *(lines or ["    ..."])])
            case ("struct", _, _, fields, _, options):
                return self.struct(name, fields, options)
            case ("function", _, _, result, result_type, _, plans):
                return self.function(name, result, result_type, plans)
            case ("request", _, leading, _, pairs, _):
                names = [*leading, *(argument for argument, _ in pairs)]
                return f"def {name}({', '.join(f'{name}: _Any' for name in names)}) -> _Any: ..."
            case ("by_hand", file):
                return f"from softcu.bindings.{file} import {name} as {name}"
            case ("error", base):
                return f"class {name}({base or '_errors.StatusError'}): ..."
        return f"{name}: _Any"

    def text(self) -> str:
        shown = [
            name for name, entry in self.entries.items() if name[0] != "_" or entry[0] == "struct"
        ]
        return "\n".join([HEADER, *map(self.entry, shown), ""])
