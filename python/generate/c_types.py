"""Describes a library's enums, handles, structs and constants."""

from __future__ import annotations

import itertools
import re
from typing import Any

import extents
import naming
import windows_types
from library import Field, Library, OverlayError

# Describes a type: a scalar's name ("u32"), an entry's name ("CUstream"), or a tuple such as
# ("array", element, count).
Description = Any
Entries = dict[str, tuple[Any, ...]]

SCALARS = {
    "bool": "bool",
    "bool32": "bool32",
    "char": "i8",
    "signed char": "i8",
    "unsigned char": "u8",
    "short": "i16",
    "unsigned short": "u16",
    "int": "i32",
    "unsigned int": "u32",
    "long": "i64",
    "unsigned long": "u64",
    "long long": "i64",
    "unsigned long long": "u64",
    "size_t": "u64",
    "ssize_t": "i64",
    "off_t": "i64",
    "loff_t": "i64",
    "float": "f32",
    "double": "f64",
    **{f"int{bits}_t": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}_t": f"u{bits}" for bits in (8, 16, 32, 64)},
}
POINTERS = ("address", "pointer", "text_field")


def plain(c_type: str) -> str:
    return re.sub(r"\b(const|volatile)\b ?", "", c_type).strip()


class Types:
    def __init__(self, library: Library, driver: Types | None = None) -> None:
        """`driver` is given for the runtime, which shares some of the driver's types.

        Where the two APIs have the same C type, the runtime reuses the driver's class for a struct
        or an enum, and gets a subclass of it for a handle.
        """
        self.library = library
        self.driver = driver
        self.entries: Entries = {}
        self.typedefs = {name: plain(other) for name, other in library.typedefs.items()}
        for name, other in library.aliases.items():
            if other in self.typedefs or other in library.enums or other in library.structs:
                self.typedefs[name] = other
        self.scalars = SCALARS
        if library.is_windows:
            self.scalars = SCALARS | windows_types.SCALARS
            windows_types.lay_out(library, lambda c_type: self.chain(plain(c_type))[-1])
        self.spellings: dict[str, list[str]] = {}
        for name in [*library.enums, *library.structs, *self.typedefs]:
            self.spellings.setdefault(self.origin(name), []).append(name)

        for origin in self.spellings:
            self._add_type(origin)
        self._add_constants()

    def chain(self, name: str) -> list[str]:
        return [name, *self.chain(self.typedefs[name])] if name in self.typedefs else [name]

    def origin(self, name: str) -> str:
        """The struct or enum that a typedef stands for, or the typedef that makes a handle."""
        chain = self.chain(name)
        if chain[-1] in self.library.enums or chain[-1] in self.library.structs:
            return chain[-1]
        family = naming.without_version(name)
        return [link for link in chain if naming.without_version(link) == family][-1]

    def is_struct(self, c_type: str) -> bool:
        return self.origin(c_type) in self.library.structs

    def public_names(self, origin: str) -> list[str]:
        """A type's names in Python. The first names the class, and the rest are aliases."""
        names = [name for name in self.spellings[origin] if not name.endswith("_enum")] or [origin]
        if self.library.is_snake_case:
            names = [name for name in names if name != origin or name.endswith("_t")] or [origin]
            return [re.sub(rf"^(?i:{self.library.prefix})|_s?t$", "", name) for name in names]

        def rank(name: str) -> tuple[bool, bool, int]:
            is_internal = re.search(r"_([vV]\d+|st|union)$", name) is not None
            return is_internal, name != "cudaError_t", len(self.chain(name))

        return sorted(names, key=rank)

    def _integer_of(self, origin: str) -> str:
        if origin in self.library.enums:
            return "u32" if max(self.library.enums[origin].values()) >= 2**31 else "i32"
        last = self.chain(origin)[-1]
        if "*" in last:
            return "pointer"
        if last not in SCALARS:
            raise OverlayError(f"{self.library.module} needs a TYPEDEF row for {last}")
        return self.scalars[last]

    def describe(self, c_type: str) -> Description:
        c_type = plain(c_type)
        if "(" in c_type:
            return "pointer"
        if array := re.fullmatch(r"(.*?) ?\[(\d+)\](.*)", c_type):
            element, count = array[1] + array[3], int(array[2])
            if element == "char" or (element == "unsigned char" and not self.library.is_snake_case):
                return "characters", count, self.library.is_snake_case
            return "array", self.describe(element), count
        if c_type.endswith("*"):
            return "address"
        if c_type in SCALARS:
            return self.scalars[c_type]
        origin = self.origin(c_type)
        if origin not in self.spellings:
            raise OverlayError(f"{self.library.module} needs a TYPEDEF row for {c_type}")
        if self.library.is_snake_case and origin not in self.library.structs:
            return self._integer_of(origin)
        return self.public_names(origin)[0]

    def _add_type(self, origin: str) -> None:
        name, *others = self.public_names(origin)
        if shared := self._shared_with_driver(origin):
            is_handle = origin not in self.library.enums and origin not in self.library.structs
            self.entries[name] = "shared_handle" if is_handle else "import", "driver", shared
        elif origin in self.library.enums:
            self.entries[name] = "enum", self._members(origin, name), self._integer_of(origin)
        elif origin in self.library.structs:
            self._add_struct(origin, name, self.library.fields[origin], 0, ())
        elif self.library.is_snake_case:
            return
        else:
            self.entries[name] = "handle", self._integer_of(origin)
        self.entries |= {other: ("alias", name) for other in others if other != name}

    def _shared_with_driver(self, origin: str) -> str | None:
        if self.driver is None:
            return None
        last = self.chain(origin)[-1]
        if origin in self.driver.spellings:
            return self.driver.public_names(origin)[0]
        twins = [name for name in self.driver.typedefs if self.driver.chain(name)[-1] == last]
        return twins[0] if twins and last.endswith("_st*") else None

    def _members(self, origin: str, name: str) -> tuple[tuple[str, int], ...]:
        values = self.library.enums[origin]
        prefixes = [""]
        if self.library.is_snake_case:
            columns = zip(*(member.split("_")[:-1] for member in values), strict=False)
            shared = itertools.takewhile(lambda words: len(set(words)) == 1, columns)
            common = "".join(f"{words[0]}_" for words in shared)
            prefixes = self.library.rule("PREFIX", name) or ["*"]
            prefixes = [prefix.replace("*", common) for prefix in prefixes]
        order = sorted(values, key=lambda member: (values[member], member in self.library.aliases))
        members = {
            re.sub(f"^({prefix})", "", member): values[member]
            for member in order
            for prefix in prefixes
        }
        return tuple(members.items())

    def _add_struct(
        self, origin: str, name: str, fields: list[Field], start: int, path: tuple[str, ...]
    ) -> None:
        """Adds a struct's entry.

        The members of an unnamed inner struct have dotted paths. They become a struct of their own,
        with a private name; `path` and `start` say where such a struct lies in `origin`.
        """
        members: dict[str, list[Field]] = {}
        for field in fields:
            members.setdefault(field.path.split(".")[len(path)], []).append(field)
        described: list[tuple[Any, ...]] = []
        options: dict[str, tuple[str, ...]] = {}
        for member, parts in members.items():
            python_name = naming.field_name(member, self.library.is_snake_case)
            offset = min(part.offset for part in parts)
            if parts[0].path.count(".") > len(path):
                inner = f"_{name.lstrip('_')}_{member}"
                self._add_struct(origin, inner, parts, offset, (*path, member))
                described.append((python_name, offset - start, inner, None, ()))
            else:
                details = self._describe_field(origin, parts[0], fields)
                described.append((python_name, offset - start, *details))
            if chosen := self._options(origin, name, parts[0], described[-1]):
                options[python_name] = chosen
        size, alignment = self.library.structs[origin]
        if path:
            size, alignment = max(field.offset + field.size for field in fields) - start, 8
        initial = self._initial(origin, path, size, start)
        self.entries[name] = "struct", size, alignment, tuple(described), initial, options

    def _options(
        self, origin: str, name: str, field: Field, described: tuple[Any, ...]
    ) -> tuple[str, ...]:
        """A field's options: those in its LENGTH row, those its module implies, and "numpy"."""
        _, _, description, extent, _ = described
        options = (self.library.rule("LENGTH", origin, field.path) or [])[1:] if extent else []
        if self.library.is_snake_case and extent and description[0] in ("list", "array"):
            options += ["sets_count", "or_address"]
        is_struct = isinstance(description, str) and description not in (
            *SCALARS.values(),
            *POINTERS,
        )
        if is_struct and self.library.rule("NUMPY_MEMBERS", name) is not None:
            options.append("numpy")
        if (
            description[0] == "array"
            and self.library.rule("NUMPY_ARRAY", name, field.path) is not None
        ):
            options.append("numpy")
        return tuple(options)

    def _initial(self, origin: str, path: tuple[str, ...], size: int, start: int) -> bytes:
        """The bytes of a new struct, or b"" if all are zero. A dim3 starts as (1, 1, 1)."""
        image = bytearray(size)
        for field in self.library.fields[origin]:
            offset = field.offset - start
            if tuple(field.path.split(".")[: len(path)]) != path or "[" in field.c_type:
                continue
            if origin == "dim3":
                image[offset] = 1
            elif field.c_type == "dim3" and "." not in field.path:
                image[offset : offset + field.size : 4] = b"\1\1\1"
        return bytes(image) if any(image) else b""

    def _describe_field(
        self, origin: str, field: Field, siblings: list[Field]
    ) -> tuple[Description, extents.Extent | None, tuple[tuple[int, Description], ...]]:
        c_type = plain(field.c_type).replace("unnamed", f"{origin}_{field.path}")
        description = self.describe(c_type)
        if self.library.rule("TEXT", origin, field.path) is not None:
            description = "characters", description[1], True
        elif self.library.rule("DATA", origin, field.path) is not None:
            description = "array", "u8", field.size
        elif field.c_type == "const char*" and self.library.is_snake_case:
            description = "text_field"
        elif c_type == "void**" and field.path in ("kernelParams", "extra"):
            description = "kernel_parameters"
        rule = self.library.rule("LENGTH", origin, field.path)
        if rule is None:
            return description, None, ()
        if description == "address" and c_type != "void*":
            description = "list", self.describe(c_type[:-1])
        names = extents.names_in(rule[0])
        by_name = {sibling.path.rpartition(".")[2]: sibling for sibling in siblings}
        if not set(names) <= set(by_name):
            raise OverlayError(f"{origin} has {list(by_name)}, not {names}")
        numbers = tuple(
            (by_name[name].offset - field.offset, self.describe(by_name[name].c_type))
            for name in names
        )
        return description, extents.extent(rule[0], names), numbers

    def _add_constants(self) -> None:
        library = self.library
        if not library.is_snake_case:
            self.entries |= {name: ("constant", value) for name, value in library.constants.items()}
        for name, pattern in library.overlay("GROUP"):
            members = []
            for macro, value in library.constants.items():
                if found := re.fullmatch(pattern, macro):
                    member = found[1] if macro.isupper() else naming.snake_case(found[1]).upper()
                    members.append((member, value % 2**64))
            if not members:
                raise OverlayError(f"no constant matches {pattern}")
            self.entries[name] = "enum", tuple(sorted(members, key=lambda pair: pair[1])), "u64"
        for name, member, other in library.overlay("MEMBER"):
            _, known, scalar = self.entries[name]
            self.entries[name] = "enum", (*known, (member, dict(known)[other])), scalar
        for name, pattern in library.overlay("OWN_NAME"):
            _, known, scalar = self.entries[name]
            if not any(re.fullmatch(pattern, member) for member, _ in known):
                raise OverlayError(f"no member of {name} matches {pattern}")
            order = {
                (member, value): (value, not re.fullmatch(pattern, member))
                for member, value in known
            }
            self.entries[name] = "enum", tuple(sorted(known, key=order.__getitem__)), scalar
        for name, macro in library.overlay("NAMED_CONSTANT"):
            self.entries[name] = "constant", library.constants[macro]
        if library.is_snake_case:
            for name, entry in list(self.entries.items()):
                is_struct = self.entries[entry[1] if entry[0] == "alias" else name][0] == "struct"
                if is_struct and not name.startswith("_"):
                    stem = naming.snake_case(name.replace("NvLink", "Nv_Link")).replace("__", "_")
                    self.entries[f"{stem}_dtype"] = "dtype", name
