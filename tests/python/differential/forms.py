"""The forms in which a caller might give a value of some C type, right or wrong."""

import ctypes
import functools
import itertools
import random as random_module
from collections.abc import Callable
from typing import NamedTuple

import memory
import numpy
from tables import bare, comparable, is_count

# Values for arguments that are not parameters in C, so that they can be recognised inside a struct
MARKS = range(1_000_001, 1_000_009)


class Form(NamedTuple):
    name: str
    make: Callable  # From a module of either package to the value
    items: int = 1
    sizes: tuple | None = None  # Of a kernel's parameters


class Pair(ctypes.Structure):
    _fields_ = ("a", ctypes.c_int), ("b", ctypes.c_int)


class OnlyInt:
    """Converts to an integer only through `__int__`, as the handles of other packages do."""

    def __init__(self, value):
        self.value = value

    def __int__(self):
        return self.value


def constant(name, value, **details):
    return Form(name, lambda _: value, **details)


NONE = constant("None", None, items=0)
WRONG = [NONE, constant("str", "text"), constant("object", object())]


def parameters(name, values, types, *sizes):
    def make(module):
        return values(module) if callable(values) else values, types

    return Form(f"kernel parameters: {name}", make, sizes=sizes)


def kernel_parameters():
    """Each kind of value under each type, and some wrong pairs."""
    numbers = (
        "bool char wchar byte ubyte short ushort int uint long ulong size_t float double void_p"
    )
    types = [getattr(ctypes, f"c_{name}") for name in numbers.split()]
    values = [3, -1, 200, 2**40, 2.5, True, b"a", b"abcd", "a", None, numpy.int32(3)]
    values += [numpy.float32(2.5), Pair(5, 6), ctypes.c_char(b"a"), ctypes.c_int(3)]
    values += [ctypes.c_size_t(3), ctypes.c_void_p(3), ctypes.c_float(2.5), ctypes.c_double(2.5)]
    for value, ctype in itertools.product(values, [*types, Pair, None]):
        size = ctypes.sizeof(ctype or Pair)
        shown = type(value).__name__ if hasattr(value, "_b_base_") else repr(value)
        yield parameters(f"{shown} as {ctype and ctype.__name__}", (value,), (ctype,), size)
    address = ctypes.c_void_p
    yield parameters("several", (1, 2.5, 3), (ctypes.c_short, ctypes.c_double, address), 2, 8, 8)
    yield parameters("handle as None", lambda module: (module.GLuint(7),), (None,), 4)
    yield parameters("handle as c_void_p", lambda module: (module.EGLSyncKHR(7),), (address,), 8)
    yield parameters("too few types", (1, 2), (ctypes.c_int,), 4)
    yield parameters("lists", [1], [ctypes.c_int], 4)


@functools.cache
def class_in(module, c_type):
    """The class that a module has for a C type, or None."""
    name = bare(c_type)
    if hasattr(module, name):
        return getattr(module, name)
    whole = comparable(name.removesuffix("_t"))
    found = [each for each in dir(module) if each[0].isupper() and whole.endswith(comparable(each))]
    return getattr(module, max(found, key=len)) if found else None


def typed(c_type, value):
    """As an object of the type's own class, where the module has one."""

    def make(module):
        own_class = class_in(module, c_type)
        is_known = own_class is not None and (hasattr(own_class, "getPtr") or value in own_class)
        return own_class(value) if is_known else value

    return make


def address_of(value):
    return value.getPtr() if hasattr(value, "getPtr") else value.ptr


def zeroed(struct, size):
    """Makes a zeroed struct. What a new struct holds by default is tested separately."""
    value = struct()
    ctypes.memset(address_of(value), 0, size)
    return value


class Forms:
    """In each list of forms, the first is the most likely to be accepted."""

    def __init__(self, table, random):
        self.table, self.random = table, random
        self.count = random.choice((1, 3))  # The length of every list, and the value of every count

    def of(self, c_type, name):
        kind = self.table.kind(c_type)
        if kind in ("pointer", "array", "struct"):
            return getattr(self, f"_{kind}")(c_type, name)
        value = memory.scalar(self.table, c_type, self.random)
        if kind == "real":
            return [constant("float", value), constant("int", int(value)), *WRONG]
        if kind == "integer" and is_count(name):
            value = self.count
        is_unsigned = "unsigned" in self.table.resolve(c_type) or "size_t" in c_type
        return [
            Form("own class", typed(c_type, value) if kind != "bool" else lambda _: True),
            constant("int", value),
            constant("float", value + 0.5),
            constant("NumPy's integer", numpy.int64(value)),
            constant("__int__", OnlyInt(value)),
            constant("too large", 2**64),
            *([constant("negative", -1)] if is_unsigned or not is_count(name) else []),
            *([constant("zero", 0)] if is_count(name) or kind == "handle" else []),
            *WRONG,
        ]

    def _struct(self, c_type, name):
        seed = self.random.random()

        def make(module):
            value = zeroed(class_in(module, c_type), self.table.size(c_type))
            memory.fill(self.table, c_type, address_of(value), random_module.Random(seed))
            return value

        return [Form("struct", make), *WRONG]

    def _sequences(self, element, name, count):
        if bare(element) == "char*":
            items = [constant("", f"item{n}".encode()) for n in range(count)]
        elif self.table.kind(element) == "pointer":
            items = [constant("", memory.address(self.random)) for _ in range(count)]
        else:
            items = [self.of(element, name)[0] for _ in range(min(count, 5))]

        def make(module):
            return ([item.make(module) for item in items] * count)[:count]

        forms = [
            Form("list", make, count),
            Form("tuple", lambda module: tuple(make(module)), count),
            constant("empty list", [], items=0),
        ]
        if self.table.kind(element) in ("integer", "handle", "enum"):
            forms.append(Form("list of int", lambda module: list(map(int, make(module))), count))
        if bare(element) == "char*":
            forms.append(constant("list of str", [f"item{n}" for n in range(count)], items=count))
        return forms

    def _array(self, c_type, name):
        element, count = self.table.array(c_type)
        forms = self._sequences(element, "", count) + WRONG
        forms.append(
            forms[0]._replace(name="short list", make=self._sequences(element, "", 1)[0].make)
        )
        if self.table.size(element) == 1:
            data = bytes(self.random.choices(b"abc", k=count))
            forms += [constant("bytes", data), constant("short bytes", data[:2])]
            forms += [
                constant("high bytes", b"\xf0" * count),
                constant("signed list", [-2] * count),
            ]
        if self.table.kind(element) == "integer":
            array = numpy.arange(count).astype(f"u{self.table.size(element)}")
            forms.append(constant("NumPy's array", array))
        return forms

    def _pointer(self, c_type, name):
        element = bare(c_type)[:-1].strip()
        address = memory.address(self.random)
        as_address = constant("address", address)
        if name == "kernelParams":
            return [as_address, *kernel_parameters(), constant("zero", 0), *WRONG]
        if name == "extra":
            return [as_address, constant("zero", 0), *WRONG]
        if element == "void" and name == "value":  # An attribute's
            text = Form("bytes", lambda _: bytes(bytearray(b"text")))
            return [constant("int", 1), Form("handle", typed("cuuint64_t", 1)), text, *WRONG]
        if element in ("void", "char"):
            text = b"text".ljust(4096, b"\0")
            return [
                Form("bytes", lambda _: bytes(bytearray(text))),
                *WRONG[1:2],
                as_address,
                Form("bytearray", lambda _: bytearray(text)),
                Form("NumPy's array", lambda _: numpy.frombuffer(bytearray(text), "u1")),
                Form("c_void_p", lambda _: ctypes.c_void_p(address)),
                constant("__int__", OnlyInt(address)),
                constant("float", address + 0.5),
                NONE,
                WRONG[2],
            ]
        sequence, *others = self._sequences(element, name, self.count)
        one = self.of(element, name)[0]._replace(name="one item")
        if self.table.kind(element) in ("integer", "enum"):
            array = numpy.arange(1, self.count + 1, dtype=f"u{self.table.size(element)}")
            others.append(Form("NumPy's array", lambda _: array.copy(), self.count))
        return [sequence, one, as_address, *others, *WRONG]
