"""One library's functions and types, read straight from its table, as the newest release has them.

It shares nothing with python/generate, so that a mistake there cannot hide itself here.
"""

import functools
import re
from typing import NamedTuple

import api_tables

SIZES = {"char": 1, "short": 2, "int": 4, "long": 8, "size_t": 8, "ssize_t": 8, "off_t": 8}


class Leaf(NamedTuple):
    """One scalar inside a value. `kind` is that of `Table.kind`."""

    path: str
    offset: int
    size: int
    kind: str
    c_type: str


@functools.cache
def bare(c_type):
    return re.sub(r"\b(const|volatile)\b ?", "", c_type).strip()


@functools.cache
def comparable(name):
    """Normalises a name, so that its spellings in C and in Python are equal."""
    return name.replace("_", "").lower()


@functools.cache
def is_count(name):
    return re.search(r"(?i)num|count|size|len|^n[rb]|rank|total", name) is not None


class Table:
    def __init__(self, name):
        self.path = api_tables.Api(name).table
        self.status = api_tables.Api(name).status_type
        self.kind, self.size, self.leaves = map(
            functools.cache, (self.kind, self.size, self.leaves)
        )
        self.first_release, self.functions = {}, {}
        for symbol, first, _, result, parameters in self._rows("FUNCTION", 2):
            self.first_release[symbol] = int(first)
            self.functions[symbol] = self._groups(result)[0], self._groups(parameters)
        self.aliases = {row[0]: row[3] for row in self._rows("ALIAS", 2)}
        self.typedefs = {row[0]: bare(row[3]) for row in self._rows("TYPEDEF", 2)}
        self.typedefs |= {row[0]: row[3] for row in self._rows("ALIAS", 2)}
        self.sizes = {row[0]: int(row[3]) for row in self._rows("STRUCT", 2)}
        self.enums, self.fields = {}, {}
        for enum, *_, value in self._rows("STATUS", 3) + self._rows("ENUMERATOR", 3):
            self.enums.setdefault(enum, []).append(int(value))
        for struct, path, _, _, offset, size, c_type in self._rows("FIELD", 3):
            self.fields.setdefault(struct, []).append((path, int(offset), int(size), c_type))

    def _rows(self, macro, last):
        return [row for row in api_tables.rows(self.path, macro) if row[last] == "LATEST"]

    @staticmethod
    def _groups(text):
        inner = re.findall(r"\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)", text)
        return [tuple(api_tables.split_arguments(each)) for each in inner]

    def resolve(self, c_type):
        c_type = bare(c_type)
        return self.resolve(self.typedefs[c_type]) if c_type in self.typedefs else c_type

    def kind(self, c_type):
        """A typedef of a pointer is a "handle"; a type from another header is "unknown"."""
        resolved = self.resolve(c_type)
        if resolved.endswith("]"):
            return "array"
        if "*" in resolved:
            return "pointer" if bare(c_type).endswith("*") else "handle"
        if resolved in self.enums or resolved in self.sizes:
            return "enum" if resolved in self.enums else "struct"
        if resolved in ("float", "double", "bool", "void"):
            return "real" if resolved in ("float", "double") else resolved
        return "integer" if self._integer_size(resolved) else "unknown"

    @staticmethod
    def _integer_size(resolved):
        bits = re.fullmatch(r"u?int(\d+)_t", resolved)
        return int(bits[1]) // 8 if bits else SIZES.get(resolved.split()[-1], 0)

    def size(self, c_type):
        resolved = self.resolve(c_type)
        if self.kind(c_type) == "array":
            element, count = self.array(c_type)
            return count * self.size(element)
        if "*" in resolved or resolved == "double":
            return 8
        return (
            self.sizes.get(resolved) or self._integer_size(resolved) or 4 - 3 * (resolved == "bool")
        )

    def array(self, c_type):
        element, count, rest = re.fullmatch(r"(.*?) ?\[(\d+)\](.*)", self.resolve(c_type)).groups()
        return element + rest, int(count)

    def leaves(self, c_type):
        """The scalars inside a value. Only the first two items of an array are included."""
        kind = self.kind(c_type)
        if kind == "struct":
            parts = self.fields.get(self.resolve(c_type), [])
        elif kind == "array":
            element, count = self.array(c_type)
            size = self.size(element)
            parts = [(str(index), index * size, size, element) for index in range(min(count, 2))]
        else:
            return [Leaf("", 0, self.size(c_type), kind, c_type)]
        return [
            leaf._replace(path=f"{path}.{leaf.path}".rstrip("."), offset=offset + leaf.offset)
            for path, offset, _, part in parts
            for leaf in self.leaves(part)
        ]

    def symbol_for(self, name, prefix):
        """The symbol behind a Python function; None if it has none."""
        if prefix:
            wanted = comparable(prefix + name)
            name = next((each for each in self.functions if comparable(each) == wanted), None)
        symbol = self.aliases.get(name, name)
        return symbol if symbol in self.functions else None

    def struct_for(self, name, prefix):
        spellings = {comparable(prefix + name + end) for end in ("", "t")} if prefix else {name}
        for each in [*self.typedefs, *self.sizes]:
            if (comparable(each) if prefix else each) in spellings and self.kind(each) == "struct":
                return each
        return None
