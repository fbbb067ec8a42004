"""Makes the object that an entry describes. Each kind of entry has a `make_KIND` function."""

from __future__ import annotations

from softcu import _native
from softcu.bindings import _enum, _errors, _functions, _handles, _help, _scalars, _structs
from softcu.bindings._module import Module, sibling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

make_function = _functions.make_function
make_request = _functions.make_request
make_error = _errors.make_error
make_handle = _handles.make_handle
make_shared_handle = _handles.make_shared_handle


def type_of(module: Module, description: Any, takes_address: bool = False) -> _native.Type:
    match description:
        case "text" if module.is_snake_case:
            return _scalars.TYPES["str"]
        case ("characters", count, is_text):
            is_str = module.is_snake_case
            return _native.make_type("characters", count, ends_at_zero=is_text, is_str=is_str)
        case ("array", items, count):
            element = type_of(module, items)
            return _native.make_type("array", count * element.size, element=element)
        case ("list", items):
            element = type_of(module, items)
            return _native.make_type("list", 8, element=element, takes_address=takes_address)
    found: _native.Type = _scalars.TYPES.get(description) or module.get(description)._type
    return found


def make_constant(module: Module, name: str, value: int) -> int:
    return value


def make_alias(module: Module, name: str, other: str) -> Any:
    return module.get(other)


def make_import(module: Module, name: str, other_module: str, other: str) -> Any:
    return getattr(sibling(other_module), other)


def make_by_hand(module: Module, name: str, file: str) -> Any:
    function = getattr(sibling(file), name)
    if f"_{name}" in module.entries:
        origin = _help.origin(module, name, module.entry(f"_{name}")[-2])
        if origin not in (text := function.__doc__ or ""):  # An earlier access may have added it.
            function.__doc__ = f"{text}\n\n{origin}"
    return function


def make_enum(module: Module, name: str, members: tuple[tuple[str, int], ...], scalar: str) -> Any:
    enum = _enum.make(module.name, name, members)
    enum._type = _native.make_type(
        "enumeration",
        _scalars.TYPES[scalar].size,
        is_signed=scalar.startswith("i"),
        python_class=enum,
        members=enum._by_value,
    )
    return enum


def make_struct(
    module: Module,
    name: str,
    size: int,
    alignment: int,
    fields: tuple[tuple[Any, ...], ...],
    initial: bytes,
    options: dict[str, tuple[str, ...]],
) -> Any:
    base = _structs.Records if module.is_snake_case else _structs.Struct
    struct: Any = type(name, (base,), {"__module__": module.name, "__slots__": ()})
    struct._type = _native.make_type(
        "record",
        size,
        alignment=max(alignment, 8),
        python_class=struct,
        takes_address=module.is_snake_case,
        **({"initial": initial} if initial else {}),
    )
    struct._fields = tuple(field[0] for field in fields)
    struct._lists = {field[0] for field in fields if field[2][0] == "list"}
    struct._dtype = staticmethod(lambda: make_dtype(module, "", name))
    module.made[name] = struct  # Registered early, since a field may point to this same struct.
    for field, offset, description, extent, numbers in fields:
        chosen = options.get(field, ())
        attribute = _native.make_field(
            struct._type,
            field,
            f"{name.lstrip('_')}.{field}",
            offset,
            type_of(module, description, "or_address" in chosen),
            extent,
            [(distance, type_of(module, number)) for distance, number in numbers],
            "sets_count" in chosen,
            "output" in chosen,
        )
        if module.is_snake_case:
            attribute = _structs.column(field, attribute, description, "numpy" in chosen)
        setattr(struct, field, attribute)
    return struct


def make_dtype(module: Module, name: str, description: Any) -> Any:
    import numpy

    match description:
        case ("characters", count, _):
            return numpy.dtype(("i1", count))
        case ("array", items, count):
            return numpy.dtype((make_dtype(module, "", items), count))
        case ("list", _) | "address" | "pointer" | "text_field":
            return numpy.dtype(numpy.intp)
        case _ if description in _scalars.TYPES:
            size = _scalars.TYPES[description].size
            return numpy.dtype(f"{description[0].replace('b', 'u')}{size}")
    entry = module.entry(description)
    if entry[0] == "alias":
        return make_dtype(module, "", entry[1])
    _, size, _, fields, *_ = entry
    layout: Any = {
        "names": [field[0] for field in fields],
        "formats": [make_dtype(module, "", field[2]) for field in fields],
        "offsets": [field[1] for field in fields],
        "itemsize": size,
    }
    return numpy.dtype(layout)


def make_choices(
    module: Module, name: str, enum: str, descriptions: dict[int, Any]
) -> Callable[[int], _native.Type]:
    types = {value: type_of(module, description) for value, description in descriptions.items()}

    def choose(attribute: int) -> _native.Type:
        if attribute not in types:
            raise ValueError(f"the {enum} argument, {attribute}, has no type that softcu knows")
        return types[attribute]

    return choose
