"""Finds the differences between what softcu and cuda.bindings gave."""

import ctypes

import memory
import numpy

NOT_FIELDS = ("ptr", "getPtr", "from_ptr", "from_data", "from_buffer")


def kind_of(value):
    if hasattr(value, "from_ptr"):
        return "records"
    if hasattr(value, "getPtr"):
        return "handle" if hasattr(value, "__int__") else "struct"
    if isinstance(value, numpy.ndarray | numpy.void):
        return "NumPy's array"
    if isinstance(value, int) and hasattr(value, "name"):
        return "enum"
    if isinstance(value, bool | int | float | bytes | str | tuple | list | dict | bytearray | None):
        return type(value).__name__
    return "buffer" if hasattr(value, "__getitem__") else "other"


def fields(theirs):
    for name in dir(theirs):
        if name[0] != "_" and name not in NOT_FIELDS:
            try:
                yield name, getattr(theirs, name)
            except ValueError:  # Such as text that is not UTF-8, in a union
                continue


def parts(kind, ours, theirs, own_module, is_result):
    """The parts of two values that must be compared in turn, each with its name."""
    match kind:
        case "tuple" | "list":
            yield "length", len(ours), len(theirs)
            # The fake library writes only the first item of a list.
            count = 1 if is_result and isinstance(theirs, list) else len(theirs)
            yield from zip(range(count), ours, theirs, strict=False)
        case "dict":
            yield from ((key, ours.get(key, "absent"), value) for key, value in theirs.items())
        case "records":
            count = len(theirs) if hasattr(theirs, "__len__") else 1
            yield "length", len(ours), count
            if count > 1:
                yield 0, ours[0], theirs[0]
            elif count == 1:
                for name, value in fields(theirs):
                    yield name, getattr(ours, name, "absent"), value
        case "struct":
            size = own_module.sizeof(type(ours))
            both = (ctypes.string_at(each.getPtr(), size) for each in (ours, theirs))
            yield "bytes", *map(bytearray, both)
        case "handle" | "enum":
            own_class = getattr(own_module, type(theirs).__name__, type(ours))
            yield "class", type(ours).__name__, own_class.__name__
            yield "value", int(ours), int(theirs)
            yield "name", getattr(ours, "name", ""), getattr(theirs, "name", "")
        case "NumPy's array":
            yield "shape", str(ours.shape), str(theirs.shape)
            if theirs.dtype.names is None:
                yield "dtype", str(ours.dtype), str(theirs.dtype)
                yield "items", ours.flatten().tolist(), theirs.flatten().tolist()


def differences(ours, theirs, own_module, is_result=False, path=""):
    """A description of each difference between two values."""
    kind = kind_of(theirs)
    if kind_of(ours) == "Numbers" and kind in ("buffer", "NumPy's array", "list"):
        if kind != "list" and ours and memoryview(ours).itemsize != memoryview(theirs).itemsize:
            yield f"{path}: items of another size"
        if kind == "NumPy's array":
            yield f"{path}: Numbers, not {kind}"
        ours, theirs, kind = list(ours), numpy.asarray(theirs).flatten().tolist(), "list"
    if kind_of(ours) != kind:
        yield f"{path}: {kind_of(ours)}, not {kind}"
        return
    if kind == "int":
        ours, theirs = (memory.place(n) if n >= 1 << 16 else n for n in (ours, theirs))
    if kind == "bytes" and is_result:  # What follows the zero byte was never written.
        ours, theirs = ((len(text), text.partition(b"\0")[0]) for text in (ours, theirs))
    if kind in ("bool", "int", "float", "bytes", "str", "bytearray") and repr(ours) != repr(theirs):
        yield f"{path}: {ours!r:.60}, not {theirs!r:.60}"
    else:
        for name, one, other in parts(kind, ours, theirs, own_module, is_result):
            yield from differences(one, other, own_module, is_result, f"{path}/{name}")
