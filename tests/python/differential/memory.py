"""Makes C values from a seed, and reads them back in terms that do not depend on the package."""

import ctypes
import os
import struct

from tables import is_count

# Every address and handle in an argument points in here, so either package may follow it.
ARENA_BYTES = 1 << 17
_arena = ctypes.create_string_buffer(ARENA_BYTES)
ARENA = ctypes.addressof(_arena)
_PLACES = range(0, 4096, 512)

_own_memory = {}


def clear_arena():
    ctypes.memset(ARENA, 0, ARENA_BYTES)
    for place in _PLACES:
        ctypes.memset(ARENA + place, 1, 1)


def address(random):
    return ARENA + random.choice(_PLACES)


def read(start, size):
    """Reads memory. A bad address gives no bytes, where following it would crash."""
    if os.getpid() not in _own_memory:
        _own_memory[os.getpid()] = os.open("/proc/self/mem", os.O_RDONLY)
    try:
        return os.pread(_own_memory[os.getpid()], size, start)
    except (OSError, OverflowError):
        return b""


def text_at(start):
    return read(start, 32).partition(b"\0")[0]


def place(word):
    """Describes an address in terms that do not depend on which package owns the memory."""
    if ARENA <= word < ARENA + ARENA_BYTES:
        return f"arena+{word - ARENA}"
    return "elsewhere" if read(word, 1) else word


def scalar(table, c_type, random, name=""):
    match table.kind(c_type):
        case "enum":
            return random.choice(table.enums[table.resolve(c_type)])
        case "real":
            return random.randrange(1, 99) / 4
        case "handle" | "pointer":
            return address(random)
    return 1 if is_count(name) or table.kind(c_type) == "bool" else random.randrange(1, 100)


def fill(table, c_type, start, random, name=""):
    """Writes a value. It leaves a struct's pointers and version as they are."""
    leaves = table.leaves(c_type)
    kept = [
        leaf for leaf in leaves if (leaf.path and leaf.kind == "pointer") or leaf.path == "version"
    ]
    saved = [(leaf, ctypes.string_at(start + leaf.offset, leaf.size)) for leaf in kept]
    for leaf in leaves:
        value = scalar(table, leaf.c_type, random, leaf.path.rpartition(".")[2] or name)
        if leaf.c_type == "char" and leaf.path.endswith(".1"):
            value = 0  # The end of the text
        if leaf.kind == "real":
            data = struct.pack("f" if leaf.size == 4 else "d", value)
        else:
            data = (value % (1 << 8 * leaf.size)).to_bytes(leaf.size, "little")
        ctypes.memmove(start + leaf.offset, data, leaf.size)
    for leaf, data in saved:
        ctypes.memmove(start + leaf.offset, data, leaf.size)


def value_at(table, c_type, start):
    """Each scalar of a value, by its path. Padding is left out."""
    data = read(start, table.size(c_type))
    values = {}
    for leaf in table.leaves(c_type):
        word = int.from_bytes(data[leaf.offset : leaf.offset + leaf.size], "little")
        if table.resolve(leaf.c_type) == "char*":
            values[leaf.path] = text_at(word) if word else 0
        else:
            values[leaf.path] = place(word) if word >= 1 << 16 and leaf.size == 8 else word
    # In a union, other members hold parts of such an address.
    for pointer in [leaf for leaf in table.leaves(c_type) if values[leaf.path] == "elsewhere"]:
        for leaf in table.leaves(c_type):
            if pointer.offset <= leaf.offset < pointer.offset + pointer.size:
                values[leaf.path] = "elsewhere"
    return values
