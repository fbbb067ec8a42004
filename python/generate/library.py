"""Reads one library's table and Python overlay, and keeps the rows that hold for CUDA 13."""

from __future__ import annotations

import re
from dataclasses import dataclass

import api_tables

RELEASES = range(13000, 14000)
LATEST = 999_999


class OverlayError(Exception):
    """The overlay lacks a rule that the table needs, or has one that does not fit the table."""


@dataclass(frozen=True)
class Prototype:
    result: tuple[str, str]  # ABI and C type
    parameters: list[tuple[str, str, str]]  # ABI, name and C type


@dataclass(frozen=True)
class Field:
    path: str
    offset: int
    size: int
    c_type: str


def groups(text: str) -> list[list[str]]:
    """The arguments in each outermost pair of brackets."""
    found, depth, start = [], 0, 0
    for index, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == ")" and depth == 0:
            found.append(api_tables.split_arguments(text[start + 1 : index]))
            start = index + 1
    return found


def release(text: str) -> int:
    return LATEST if text == "LATEST" else int(text)


class Library:
    def __init__(self, name: str, is_windows: bool = False) -> None:
        self.is_windows = is_windows
        self.api = api_tables.Api(name)
        self.overlay_path = self.api.table.with_suffix(".python")
        self._overlay: dict[str, list[list[str]]] = {}
        self._used: set[tuple[str, ...]] = set()
        scanned = [int(number) for (number,) in api_tables.rows(self.api.table, "RELEASE")]
        self._newest = max(number for number in scanned if number in RELEASES)
        self.module, self.prefix = self.overlay("MODULE")[0]
        self.is_snake_case = self.prefix != ""

        self.functions = {
            symbol: Prototype(
                (groups(result)[0][0], groups(result)[0][1]),
                [(abi, name, c_type) for abi, name, c_type in groups(parameters)],
            )
            for symbol, _, result, parameters in self._rows("FUNCTION", 1)
        }
        self.oldest = min(scanned)
        self.first_release: dict[str, int] = {}
        for symbol, first, *_ in api_tables.rows(self.api.table, "FUNCTION"):
            # Older nvJitLink symbols carry their release, as __nvJitLinkCreate_12_0 does.
            symbol = re.sub(r"^__(\w+?)_\d+_\d+$", r"\1", symbol)
            self.first_release[symbol] = min(int(first), self.first_release.get(symbol, LATEST))
        self.typedefs = {name: c_type for name, _, c_type in self._rows("TYPEDEF", 1)}
        self.constants = {name: int(value) for name, _, value in self._rows("CONSTANT", 1)}
        self.aliases = {
            name: other for name, last, other in self._rows("ALIAS", 1) if last == "LATEST"
        }
        self.enums: dict[str, dict[str, int]] = {}
        for enum, name, _, value in self._rows("STATUS", 2) + self._rows("ENUMERATOR", 2):
            self.enums.setdefault(enum, {})[name] = int(value)
        self._read_structs()

    def _rows(self, macro: str, keys: int) -> list[list[str]]:
        """The table's and the overlay's rows that hold in some CUDA 13 release, the newest last.

        `keys` is the number of columns before the first and last release. The first release is
        dropped from the result.
        """
        rows = api_tables.rows(self.api.table, macro) + self.overlay(macro)
        recent = [
            [*row[:keys], "LATEST" if release(last) >= self._newest else last, *row[keys + 2 :]]
            for row in rows
            if int(row[keys]) < RELEASES.stop and release(last := row[keys + 1]) >= RELEASES.start
        ]
        return sorted(recent, key=lambda row: release(row[keys]))

    def _read_structs(self) -> None:
        if self._rows("BITS", 2):
            raise OverlayError(f"{self.api.name} has bit-fields, which the bindings cannot read")
        self.structs: dict[str, tuple[int, int]] = {}
        newest = {}
        for name, last, size, alignment in self._rows("STRUCT", 1):
            self.structs[name] = int(size), int(alignment)
            newest[name] = last
        self.fields: dict[str, list[Field]] = {name: [] for name in self.structs}
        for struct, path, last, offset, size, c_type in self._rows("FIELD", 2):
            if last == newest.get(struct):
                self.fields[struct].append(Field(path, int(offset), int(size), c_type))

    def overlay(self, macro: str) -> list[list[str]]:
        if macro not in self._overlay:
            self._overlay[macro] = api_tables.rows(self.overlay_path, macro)
        return self._overlay[macro]

    def rule(self, macro: str, *subjects: str | tuple[str, ...]) -> list[str] | None:
        """Finds the first overlay row that matches `subjects`, and returns its other columns.

        A subject may be a tuple of spellings, of which one must match.
        """
        spellings = [(subject,) if isinstance(subject, str) else subject for subject in subjects]
        for row in self.overlay(macro):
            if all(
                any(re.fullmatch(pattern, spelling) for spelling in subject)
                for pattern, subject in zip(row, spellings, strict=False)
            ):
                self._used.add((macro, *row))
                return row[len(subjects) :]
        return None

    def check_rules_are_used(self, *macros: str) -> None:
        rows = [(macro, *row) for macro in macros for row in self.overlay(macro)]
        if unused := [row for row in rows if row not in self._used]:
            raise OverlayError(f"{self.overlay_path.name} has rows that match nothing: {unused}")
