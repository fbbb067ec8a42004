"""Describes a library's functions: what each parameter is for, and what is returned."""

from __future__ import annotations

import re
from typing import Any

import extents
import naming
from c_types import Description, Entries, Types, plain
from library import Library, OverlayError, Prototype

Plan = dict[str, Any]

PER_THREAD = ("_ptsz", "_ptds")
COUNT_LIKE = re.compile(r"(p?[nN]um|nb)[A-Z]\w*|\w*[cC]ount|len(gth)?|iovcnt|n(um)?")


def symbols_by_name(library: Library) -> dict[str, str]:
    """Maps each function name that the header offers to the symbol that a call of it uses."""
    current = {name: other for name, other in library.aliases.items() if other in library.functions}
    keeps_versions = library.rule("VERSIONED_NAMES") is not None

    def is_named(symbol: str) -> bool:
        family = naming.without_version(symbol)
        if symbol.startswith("__") or symbol.endswith(PER_THREAD):
            return False
        if family not in current:
            return True
        if naming.without_version(current[family]) != family:
            return False
        return symbol >= current[family] if keeps_versions else symbol > current[family]

    found = {symbol: symbol for symbol in library.functions if is_named(symbol)}
    return found if keeps_versions else found | current


def signature(prototype: Prototype) -> str:
    """A C++ function type that is called the same way, with u64 for all integers and pointers."""

    def passed_as(abi: str) -> str:
        return abi if abi.startswith(("record", "f")) else "u64"

    parameters = ", ".join(passed_as(abi) for abi, _, _ in prototype.parameters)
    return f"{passed_as(prototype.result[0])}({parameters})"


def declaration(c_type: str, name: str) -> str:
    return c_type.replace("(*)", f"(*{name})", 1) if "(*)" in c_type else f"{c_type} {name}"


class FunctionPlanner:
    def __init__(self, types: Types, name: str, symbol: str) -> None:
        self.types = types
        self.library = types.library
        self.name = name
        self.symbol = symbol
        self.prototype = self.library.functions[symbol]
        self.c_names = [name for _, name, _ in self.prototype.parameters]
        self.counts_in_use: set[str] = set()
        self.guessed: list[str] = []
        self.is_request = self.library.rule("REQUEST", name) is not None

    def entry(self) -> tuple[Any, ...]:
        plans = [self.plan(name, c_type) for _, name, c_type in self.prototype.parameters]
        self.check_guesses(plans)
        details = signature(self.prototype), *self.result(), self.traits(), tuple(plans)
        return "function", self.symbols(), *details

    def traits(self) -> dict[str, Any]:
        """Whether the call releases the GIL, and the prototype and release that `help()` shows."""
        first = self.library.first_release[self.symbol]
        since = f"{first // 1000}.{first % 1000 // 10}"
        parameters = ", ".join(
            declaration(c_type, name) for _, name, c_type in self.prototype.parameters
        )
        has_status = self.prototype.result[0] == "status"
        rule = self.library.rule("GUARD", self.name) if has_status else None
        return {
            **self.guard(*rule or ["without_gil"]),
            "prototype": f"{self.prototype.result[1]} {self.symbol}({parameters or 'void'})",
            "since": since + (" or earlier" if first == self.library.oldest else ""),
        }

    def guard(self, how: str, attribute: str = "", members: str = "") -> dict[str, Any]:
        if not attribute:
            return {"guard": how}
        position = self.c_names.index(attribute)
        enum = self.library.enums[self.types.origin(self.prototype.parameters[position][2])]
        fixed = tuple(value for name, value in enum.items() if re.fullmatch(members, name))
        return {"guard": how, "attribute": position, "fixed": fixed}

    def symbols(self) -> tuple[tuple[str, ...], str]:
        """The symbols to try in order, and the symbol for the per-thread default stream."""
        twins = [self.symbol + end for end in PER_THREAD]
        others = self.library.rule("OTHER_SYMBOLS", self.symbol) or []
        return (
            (self.symbol, *(other.replace("%", self.name) for other in others)),
            next((twin for twin in twins if twin in self.library.functions), ""),
        )

    def result(self) -> tuple[str, Description]:
        abi, c_type = self.prototype.result
        if abi in ("status", "status_pair", "void"):
            return "nothing" if abi == "void" else "status", None
        if abi == "text":
            return "value", "text"
        return "count" if c_type == "ssize_t" else "value", self.types.describe(c_type)

    def check_guesses(self, plans: list[Plan]) -> None:
        """Fails if a pointer was assumed to point to one value, but a count suggests a list.

        CUDA would overrun that one value. The overlay must then have an ARGUMENT row for the
        pointer, or a NO_LIST row for the function.
        """
        counts = [
            name
            for name, plan in zip(self.c_names, plans, strict=True)
            if COUNT_LIKE.fullmatch(name)
            and name not in self.counts_in_use
            and (plan["mode"] == "value" or set(self.guessed) - {name})
        ]
        if counts and self.guessed and self.library.rule("NO_LIST", self.name) is None:
            raise OverlayError(f"{self.name}: is any of {self.guessed} a list of {counts}?")

    def default_rule(self, name: str, c_type: str) -> list[str]:
        bare = plain(c_type)
        if "(" in bare or not bare.endswith("*"):
            return ["value"]
        if bare == "void*":
            return ["buffer"]
        if c_type.startswith("const char*") and bare == "char*":
            return ["text"]
        if bare == "char*":
            raise OverlayError(f"{self.name}: how long is {name}?")
        self.guessed.append(name)
        return ["in" if c_type.startswith("const ") and not c_type.endswith("**") else "out"]

    def extent(self, formula: str) -> extents.Extent:
        """Parses a formula. Of alternatives such as `count|num`, takes the first that fits."""
        for choice in formula.split("|"):
            if set(extents.names_in(choice)) <= set(self.c_names):
                self.counts_in_use.update(extents.names_in(choice))
                return extents.extent(choice, self.c_names)
        raise OverlayError(f"{self.name} has {self.c_names}, not {formula}")

    def position(self, names: str) -> int:
        return self.extent(names)[1][0][1][0]

    def is_counted(self, formula: str) -> bool:
        """Whether the library itself says how much of a list it has filled."""
        names = [name for name in formula.split("|") if name in self.c_names]
        types = {name: c_type for _, name, c_type in self.prototype.parameters}
        return self.library.is_snake_case and any(types[name].endswith("*") for name in names)

    def pointee(self, c_type: str) -> Description:
        if plain(c_type) == "char**":
            return "text"
        return self.types.describe(plain(c_type)[:-1])

    def version(self, c_type: str) -> int:
        """The value that NVML expects in a struct's `version`: size | version << 24. 0 if none."""
        if self.library.rule("VERSIONED_NAMES") is None or not self.types.is_struct(c_type):
            return 0
        origin = self.types.origin(c_type)
        number = re.search(r"_v(\d+)_t", " ".join(self.types.spellings[origin]))
        if number is None or self.library.fields[origin][0].path != "version":
            return 0
        return self.library.structs[origin][0] | int(number[1]) << 24

    def plan(self, name: str, c_type: str) -> Plan:
        spellings = name, f"{c_type} {name}"
        rule = self.library.rule("ARGUMENT", self.name, spellings)
        if self.is_request and c_type.endswith("_t*"):
            rule = ["in"]
        mode, *details = rule or self.default_rule(name, c_type)
        if other := self.library.rule("AS_TYPE", self.name, name):
            c_type = other[0]
        plan: Plan = {"name": naming.argument_name(name, self.library.is_snake_case)}
        if other := self.library.rule("ARGUMENT_NAME", self.name, name):
            plan["name"] = other[0]
        if "optional" in details:
            details.remove("optional")
            plan["is_optional"] = True
        if "or_address" in details or (mode == "list" and self.library.is_snake_case):
            plan["takes_address"] = True
        if hook := self.library.rule("PREPARE", self.name, spellings):
            plan["prepare"] = tuple(hook)
        return plan | self.plan_mode(mode, details, c_type)

    def plan_mode(self, mode: str, details: list[str], c_type: str) -> Plan:
        is_written = not c_type.startswith("const ")
        extent = {"extent": self.extent(details[0])} if details and mode in SIZED else {}
        match mode:
            case "value":
                return {"mode": "value", "type": self.types.describe(c_type)}
            case "constant" | "counter":
                self.counts_in_use.update(self.c_names)
                return {"mode": mode, "constant": int(details[0])}
            case "text":
                return {"mode": "buffer", "type": "text"}
            case "buffer" | "source":
                is_written &= mode == "buffer"
                return {"mode": "buffer", "type": "address", "is_written": is_written, **extent}
            case "kernel_parameters":
                return {"mode": mode, "type": mode}
            case "list":
                return {"mode": mode, "type": self.pointee(c_type), **extent}
            case "out_list" | "out_text":
                is_text = mode == "out_text"
                is_counted = "counted" in details or self.is_counted(details[0])
                element = ("characters", 1, self.library.is_snake_case) if is_text else None
                used = {"used": self.position(details[0])} if is_counted else {}
                plan = {"mode": "output_list", "type": element or self.pointee(c_type)}
                return plan | extent | used | {"is_returned": True}
            case "borrowed_list":
                plan = {"mode": mode, "type": self.pointee(plain(c_type)[:-1])}
                return plan | {"used": self.position(details[0]), "is_returned": True}
            case "in" | "in_out" | "out" | "capacity":
                return self.plan_single(mode, details, c_type) | {"is_written": is_written}
        raise OverlayError(f"{self.name}: unknown rule {mode}")

    def plan_single(self, mode: str, details: list[str], c_type: str) -> Plan:
        plan: Plan = {
            "mode": "output" if mode == "out" else "reference",
            "is_returned": mode != "in",
        }
        if mode == "capacity":
            plan["default"] = 0
        if not details:
            return plan | {
                "type": self.pointee(c_type),
                "constant": self.version(plain(c_type)[:-1]),
            }
        selector = self.position(details[0])
        return plan | {"selector": selector, "choices": self.prototype.parameters[selector][2]}


SIZED = ("buffer", "source", "list", "out_list", "out_text")


def choices(types: Types) -> Entries:
    """For each enum of attributes, the type of each attribute's value."""
    entries: Entries = {}
    for enum in dict.fromkeys(row[0] for row in types.library.overlay("CHOICE")):
        chosen = {}
        for member, value in types.library.enums[types.origin(enum)].items():
            if rule := types.library.rule("CHOICE", enum, member):
                chosen[value] = types.describe(rule[0])
        entries[f"_choices_{enum}"] = "choices", enum, chosen
    return entries


def request(types: Types, planner: FunctionPlanner, raw: str, rule: list[str]) -> tuple[Any, ...]:
    """The entry for a function with a REQUEST row, whose struct the bindings fill in and read."""
    *leading, last = (plan for plan in planner.entry()[-1] if plan["mode"] != "constant")
    pairs = [(word.partition("=")[0], word.rpartition("=")[2]) for word in rule[0].split()]
    fields = {field[0] for field in types.entries[last["type"]][3]}
    if unknown := {*(field for _, field in pairs), *rule[1].split()} - fields - {"-"}:
        raise OverlayError(f"{planner.name}'s struct has {fields}, not {unknown}")
    names = tuple(plan["name"] for plan in leading)
    return "request", raw, names, last["type"], tuple(pairs), tuple(rule[1].split())


def describe_functions(types: Types) -> Entries:
    library = types.library
    entries = choices(types)
    by_hand = {name: file for file, names in library.overlay("BY_HAND") for name in names.split()}
    problems = []
    for name, symbol in symbols_by_name(library).items():
        python_name = name
        if library.is_snake_case:
            python_name = naming.snake_case(re.sub(f"^(?i:{library.prefix})", "", name))
        try:
            planner = FunctionPlanner(types, name, symbol)
            if rule := library.rule("REQUEST", name):
                entries[python_name] = request(types, planner, f"_{python_name}", rule)
            is_wrapped = rule is not None or python_name in by_hand
            entries[f"_{python_name}" if is_wrapped else python_name] = planner.entry()
        except OverlayError as error:
            problems.append(str(error))
    if problems:
        raise OverlayError("\n".join([f"{library.overlay_path.name} is incomplete:", *problems]))
    return entries | {name: ("by_hand", file) for name, file in by_hand.items()}
