"""Declares a library's types and constants in Cython, and spells them as Cython does.

Cython checks each cimported function by comparing two strings: the capsule's name, and its own
spelling of the declaration. Extensions that were built against cuda.bindings must pass that check
too, so every type here has the C name that it has there.
"""

from __future__ import annotations

import keyword
import re

import api_tables
from library import Field, Library

C_WORDS = re.compile(r"void|char|short|int|long|float|double|signed|unsigned|const|s?size_t")

# A module declares only those that it uses, since some systems lack the others' headers.
SYSTEM_TYPES = {
    r"u?int\d+_t": "from libc.stdint cimport {}",
    "timespec": "from posix.time cimport {}",
    "off_t": "from posix.types cimport {}",
    "loff_t": 'cdef extern from "<sys/types.h>":\n    ctypedef long long {}',
    "bool": 'cdef extern from "<stdbool.h>":\n    ctypedef bint {}',
}
BUILT_IN = re.compile("|".join([C_WORDS.pattern, *SYSTEM_TYPES]))
RESPELLED = {"ssize_t": "Py_ssize_t", "timespec": "struct timespec", "long long": "PY_LONG_LONG"}
RESERVED = {*keyword.kwlist, "api", "cdef", "cimport", "include", "new", "print", "sizeof"}

# The functions have CUDA 13's prototypes, and other majors lay some structs out differently.
MAJOR_CHECK = """\
#if {} / 1000 != 13
#error "softcu.bindings.{} is compiled with CUDA 13's headers, and then runs on CUDA 12 too"
#endif
"""
OPTIONAL = "#if __has_include(<{0}>)\n#include <{0}>\n#endif\n"


def identifier(name: str) -> str:
    return name + "_" if name in RESERVED else name


def declaration(c_type: str, name: str) -> str:
    c_type = re.sub(r"\*const\b", "*", c_type)
    if "(*)" in c_type:
        # CUDA calls back on threads of its own, which hold no GIL and catch no exception.
        return c_type.replace("(*)", f"(*{name})").replace("(void)", "()") + " noexcept nogil"
    element, bracket, extents = c_type.partition("[")
    return f"{element.strip()} {name}{bracket}{extents}"


def block(head: str, lines: list[str]) -> list[str]:
    return [f"{head}:", *(f"    {line}" for line in lines or ["pass"])]


class CythonTypes:
    """Types come from NVIDIA's header, except those in the overlay's OWN rows.

    Those are defined in the .pxd file itself, because few machines have their headers.
    """

    def __init__(self, library: Library) -> None:
        self.library = library
        self.overlay_path = library.api.table.with_suffix(".cython")
        self.module = f"cy{library.module}"
        self._own, self._tags = (self._pattern(macro) for macro in ("OWN", "TAGS"))
        known = {*library.typedefs, *library.enums, *library.structs}
        aliases = {name: other for name, other in library.aliases.items() if other in known}
        self.typedefs = library.typedefs | aliases
        self._declared: set[str] = set()
        self._extern_lines: list[str] = []
        self._own_lines: list[str] = []
        for name in sorted({*known, *aliases} - {"intptr_t"}):
            self.declare(name)
        self._declare_constants()

    def overlay(self, macro: str) -> list[list[str]]:
        return api_tables.rows(self.overlay_path, macro)

    def _pattern(self, macro: str) -> re.Pattern[str]:
        return re.compile("|".join(pattern for (pattern,) in self.overlay(macro)))

    def _c_name(self, name: str) -> str:
        """A type's C name. For an OWN type, that is the one Cython gives it in cuda.bindings."""
        prefix = f"__pyx_t_4cuda_8bindings_{len(self.module)}{self.module}_"
        return prefix + name if self._own.fullmatch(name) else name

    def _named(self, name: str) -> str:
        return f'{name} "{self._c_name(name)}"' if self._own.fullmatch(name) else name

    def _tag(self, name: str) -> str:
        """The word that C needs before the name (struct, union or enum), if it needs one."""
        if name in self.typedefs or BUILT_IN.fullmatch(name):
            return ""
        if name not in self.library.enums and name not in self.library.structs:
            return "struct"
        return self._kind(name) if self._tags.fullmatch(name) else ""

    def _kind(self, name: str) -> str:
        if name in self.library.enums:
            return "enum"
        return kind_of(members_of(self.library.fields.get(name, []), 0))

    def spelling(self, c_type: str) -> str:
        """As in a capsule's name: `const CUuuid*` is `CUuuid const *`."""
        base, star, rest = c_type.partition("*")
        name = base.removeprefix("const ").strip()
        if name == "unsigned long long":
            name = "unsigned PY_LONG_LONG"
        elif " " not in name and name not in RESPELLED:
            name = f"{self._tag(name)} {self._c_name(name)}".strip()
        const = " const" if base.startswith("const ") else ""
        return f"{RESPELLED.get(name, name)}{const} {star}{'*' * rest.count('*')}".strip()

    def declare(self, c_type: str) -> None:
        """Declares each type that `c_type` names, after the types that it depends on."""
        for name in re.findall(r"\b[A-Za-z_]\w*", c_type):
            if name in self._declared:
                continue
            self._declared.add(name)
            if not BUILT_IN.fullmatch(name):
                lines = self._definition(name)
                (self._own_lines if self._own.fullmatch(name) else self._extern_lines).extend(lines)

    def _definition(self, name: str) -> list[str]:
        if name in self.typedefs:
            self.declare(self.typedefs[name])
            return [f"ctypedef {declaration(self.typedefs[name], self._named(name))}"]
        head = f"{'cdef' if self._tag(name) else 'ctypedef'} {self._kind(name)} {self._named(name)}"
        if name in self.library.enums:
            return block(head, self._enumerators(name))
        if name in self.library.structs:
            return self._struct(head, name, name, self.library.fields[name], 0)
        return [head]

    def _enumerators(self, enum: str) -> list[str]:
        values = self.library.enums[enum]
        if self._own.fullmatch(enum):
            return [f"{name} = {value}" for name, value in values.items()]
        aliases = [name for name, other in self.library.aliases.items() if other in values]
        # An enumerator that moved to another enum within the major has a row in each, but may be
        # declared only once.
        names = [name for name in dict.fromkeys([*values, *aliases]) if name not in self._declared]
        self._declared.update(names)
        return names

    def _struct(
        self, head: str, origin: str, name: str, fields: list[Field], depth: int
    ) -> list[str]:
        """Cython has no unnamed structs, so such a member's type is named and declared first."""
        inner: list[str] = []
        lines = []
        for member, parts in members_of(fields, depth).items():
            if parts[0].path.count(".") > depth:
                c_type = f"_{name.lstrip('_')}_{member}"
                inner_head = f"cdef {kind_of(members_of(parts, depth + 1))} {c_type}"
                inner += self._struct(inner_head, origin, c_type, parts, depth + 1)
            else:
                c_type = parts[0].c_type.replace("unnamed", f"{origin}_{parts[0].path}")
                self.declare(c_type)
            renamed = f'{identifier(member)} "{member}"' if member in RESERVED else member
            lines.append(declaration(c_type, renamed))
        return inner + block(head, lines)

    def _declare_constants(self) -> None:
        typed = self.overlay("CONSTANT_TYPE")
        for name, value in self.library.constants.items():
            if name in self._declared:
                continue
            c_type = next((other for pattern, other in typed if re.fullmatch(pattern, name)), "")
            if not c_type and abs(value) >= 2**32:
                c_type = "const long long" if value < 0 else "const unsigned long long"
            if self._own.fullmatch(name):
                self._extern_lines.append(f'enum: {name} "{value}"')
            else:
                self._extern_lines.append(f"{c_type or 'enum:'} {name}")

    def text(self) -> str:
        *earlier, header = self.overlay("HEADERS")[0]
        verbatim = [MAJOR_CHECK.format(macro, self.module) for (macro,) in self.overlay("VERSION")]
        verbatim += [OPTIONAL.format(each) for (each,) in self.overlay("OPTIONAL_HEADER")]
        system = [
            line.format(name)
            for pattern, line in SYSTEM_TYPES.items()
            for name in sorted(self._declared)
            if re.fullmatch(pattern, name)
        ]
        includes = [line for each in earlier for line in block(f'cdef extern from "{each}"', [])]
        lines = ['"""', *"".join(verbatim).splitlines(), '"""', *self._extern_lines]
        extern = block(f'cdef extern from "{header}"', lines)
        return "\n".join([*system, *includes, "", *extern, "", *self._own_lines, ""])


def members_of(fields: list[Field], depth: int) -> dict[str, list[Field]]:
    members: dict[str, list[Field]] = {}
    for field in sorted(fields, key=lambda field: field.offset):
        members.setdefault(field.path.split(".")[depth], []).append(field)
    return members


def kind_of(members: dict[str, list[Field]]) -> str:
    starts = {parts[0].offset for parts in members.values()}
    return "union" if len(members) > 1 and len(starts) == 1 else "struct"
