"""Compares each module's public surface with that of the installed cuda.bindings.

Values and sizes change between releases, so the peer is that of the tables' newest release.
"""

import ctypes
import importlib
import inspect
import re

import numpy
import pytest
from support import MODULES, needs_newest_peer, undocumented

# The peer's own imports, and the names that its generator invents for unnamed structs.
NO_API = re.compile(
    r"Any|Optional|ctypes|cuda|pyCUresult|cudaBindings\w+Global|anon_(struct|union)\d+"
)
LEAST_SHARE = dict.fromkeys(MODULES, 0.98) | {"nvml": 0.9}


@pytest.fixture(params=MODULES)
def pair(request):
    return [
        importlib.import_module(f"{top}.bindings.{request.param}") for top in ("softcu", "cuda")
    ]


def names_of(module):
    return [name for name in dir(module) if name[0] != "_" and not NO_API.fullmatch(name)]


def shared(ours, theirs):
    return [
        (name, getattr(ours, name), getattr(theirs, name))
        for name in names_of(theirs)
        if hasattr(ours, name)
    ]


def missing(ours, theirs):
    """The absent names and enum members, and how many of each there are in all."""
    names = names_of(theirs)
    members = [
        (name, member)
        for name in names
        for member in getattr(getattr(theirs, name), "__members__", ())
    ]
    return (
        ([name for name in names if not hasattr(ours, name)], len(names)),
        (
            [
                f"{name}.{member}"
                for name, member in members
                if not hasattr(getattr(ours, name, 0), member)
            ],
            len(members),
        ),
    )


def test_names_and_members(pair):
    module = pair[0].__name__.rpartition(".")[2]
    for absent, total in missing(*pair):
        print(module, total - len(absent), "of", total, absent)
        assert len(absent) <= total * (1 - LEAST_SHARE[module]), absent
        assert undocumented(dict.fromkeys(absent)) == {}


def test_every_name_can_be_made(pair):
    ours = pair[0]
    assert all(getattr(ours, name) is not None for name in dir(ours))
    assert ours.__all__ == dir(ours)


@needs_newest_peer
def test_values(pair):
    values = {}
    for name, ours, theirs in shared(*pair):
        if isinstance(theirs, int):
            values[name] = ours, theirs
        for member, value in getattr(theirs, "__members__", {}).items():
            if hasattr(ours, member):
                values[f"{name}.{member}"] = int(getattr(ours, member)), int(value)
    assert values
    different = {name: both for name, both in values.items() if both[0] != both[1]}
    assert undocumented(different) == {}


@needs_newest_peer
def test_enums_iterate_over_the_same_members(pair):
    """A newer header may add members, and the order is by value."""
    different = {}
    for name, ours, theirs in shared(*pair):
        for member in theirs if hasattr(theirs, "__members__") else ():
            own = [each.name for each in ours if each == member]
            if own != [member.name]:
                different[f"{name}.{member.name}"] = own
    assert undocumented(different) == {}


@needs_newest_peer
def test_argument_names(pair):
    different = {}
    for name, ours, theirs in shared(*pair):
        if callable(theirs) and not isinstance(theirs, type):
            both = [list(inspect.signature(function).parameters) for function in (ours, theirs)]
            if both[0] != both[1]:
                different[name] = both
    assert undocumented(different) == {}


def fields_of(struct):
    hidden = ("getPtr", "ptr", "from_ptr", "from_data", "from_buffer", "set_dsts_srcs")
    return [name for name in dir(struct) if name[0] != "_" and name not in hidden]


def reading(struct, field):
    """What a field holds, in terms that both packages share. It follows no pointer."""
    try:
        value = getattr(struct, field)
    except ValueError as error:  # The peer's enums take only their members.
        return int(str(error).split()[0]) % 2**32
    if isinstance(value, list):
        if hasattr(value[0], "getPtr") and not hasattr(value[0], "__int__"):
            return len(value)  # The peer gives copies.
        return int(value[0]) if hasattr(value[0], "name") else [int(item) for item in value]
    if isinstance(value, bytes):
        return value[:256]  # For a name, the peer reads on to a zero byte.
    if hasattr(value, "getPtr") and not hasattr(value, "__int__"):
        return value.getPtr() - struct.getPtr()
    return int(value) if hasattr(value, "__int__") and not isinstance(value, float) else value


@pytest.mark.parametrize("pair", MODULES[:3], indirect=True)
@needs_newest_peer
def test_struct_layouts(pair):
    """Both read the same bytes, so a field at another offset or of another size reads otherwise."""
    ours, theirs = pair
    memory = ctypes.create_string_buffer(
        numpy.random.default_rng(1).integers(1, 64, 8192, "u1").tobytes()
    )
    address = -(-ctypes.addressof(memory) // 128) * 128
    different, compared = [], 0

    def compare(path, one, other):
        nonlocal compared
        for field in fields_of(other):
            # The peer follows these pointers.
            if field.startswith("reserved") or field in {*one._lists, "dstActBytes"}:
                continue
            if not hasattr(one, field):
                different.append(f"{path}.{field} is absent")
                continue
            compared += 1
            both = reading(one, field), reading(other, field)
            if both[0] != both[1]:
                different.append((f"{path}.{field}", both))
            elif hasattr(inner := getattr(one, field), "_fields"):
                compare(f"{path}.{field}", inner, getattr(other, field))

    for name, own_class, peer_class in shared(ours, theirs):
        # The peer makes those only as members of their union, where they are compared.
        if hasattr(own_class, "getPtr") and not name.startswith("CUstreamMemOp"):
            if ours.sizeof(own_class) != theirs.sizeof(peer_class):
                different.append((name, ours.sizeof(own_class), theirs.sizeof(peer_class)))
            if hasattr(own_class, "_fields"):
                compare(name, own_class(_ptr=address), peer_class(_ptr=address))
    assert compared > 5
    assert different == []


@pytest.mark.parametrize("pair", ["cufile", "nvml"], indirect=True)
@needs_newest_peer
def test_dtypes(pair):
    different, compared = {}, 0
    for name, ours, theirs in shared(*pair):
        if isinstance(theirs, numpy.dtype):
            compared += 1
            layouts = [
                {field: (place[1], place[0].itemsize) for field, place in dtype.fields.items()}
                | {"": dtype.itemsize}
                for dtype in (ours, theirs)
            ]
            for field, place in layouts[1].items():
                if layouts[0].get(field) != place:
                    different[f"{name}.{field}"] = layouts[0].get(field), place
    assert compared > 5
    assert undocumented(different) == {}
