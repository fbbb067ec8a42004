"""Works out from a table which of each function's arguments are outputs that softcu can zero.

A pointer's type does not say whether it is an output, an array, or on the device. Writing through
the wrong one could crash a program, so these rules accept only what is sure to be one value on the
host.
"""

from __future__ import annotations

import functools
import re

from api_tables import Api, rocm_apis, rows, split_arguments, typed_apis

SCALARS = {"i32": 4, "u32": 4, "i64": 8, "u64": 8, "ptr": 8}
SIZED_TEXT = "sized_text"
SELF_DESCRIBING = ("version", "structSize")

MAKES = re.compile(r"Create|Alloc|Malloc|Plan(\dd|Many)")
ASKS = re.compile(r"Get|Version|Count$|Elapsed|Occupancy")
SIZES_WORKSPACE = re.compile(r"_?[bB]ufferSize")
COUNT = re.compile(r"num|count|size|len|max|^n$|^nb|rank|batch", re.IGNORECASE)

Parameter = tuple[str, str, str]


def parameters_of(row: list[str]) -> list[Parameter]:
    """The parameters in a FUNCTION row, each as (ABI type, name, C type)."""
    pieces = [
        split_arguments(piece) for piece in re.split(r"\)\((?=\w+[<,])", row[4][1:-1]) if piece
    ]
    return [(piece[0], piece[1], ", ".join(piece[2:])) for piece in pieces]


@functools.cache
def sizes_by_value() -> dict[str, int]:
    """The size of each C type that some function takes by value, as its ABI type gives it."""
    return {
        c_type: SCALARS[abi]
        for api in [*typed_apis(), *rocm_apis()]
        for row in rows(api.table, "FUNCTION")
        for abi, _, c_type in parameters_of(row)
        if abi in SCALARS
    }


def struct_sizes(api: Api) -> dict[str, int]:
    """Each struct's smallest size in any release, which is always safe to zero.

    Structs with a version or size field are left out, since the caller may pass an older layout.
    """
    versioned = {row[0] for row in rows(api.table, "FIELD") if row[1] in SELF_DESCRIBING}
    sizes: dict[str, int] = {}
    for name, _, _, size, _ in rows(api.table, "STRUCT"):
        if name not in versioned and int(size) < 4096:
            sizes[name] = min(int(size), sizes.get(name, int(size)))
    return sizes


def pointee(parameter: Parameter) -> str:
    """The type that a parameter points to, if it points to something writable; otherwise ""."""
    match = re.fullmatch(r"(?!const [^*]*\*$)(.*)\*", parameter[2])
    return match[1].strip() if match and not match[1].endswith("const") else ""


def scalar_size(parameter: Parameter) -> int:
    target = pointee(parameter)
    return 8 if target.endswith("*") else sizes_by_value().get(target, 0)


def made_handle(parameters: list[Parameter]) -> dict[int, int | str]:
    for index, parameter in enumerate(parameters):
        is_number = re.match("(un)?signed|int|long|size_t", pointee(parameter))
        if scalar_size(parameter) and not is_number and not parameter[1].endswith("IdArray"):
            return {index: scalar_size(parameter)}
    return {}


def answers(
    name: str, parameters: list[Parameter], structs: dict[str, int]
) -> dict[int, int | str]:
    counts = [each for each in parameters if COUNT.search(each[1])]
    has_given_count = any(each[0] != "ptr" for each in counts)
    found: dict[int, int | str] = {}
    for index, parameter in enumerate(parameters):
        target, is_last = pointee(parameter), index == len(parameters) - 1
        if target == "char" and not is_last and parameters[index + 1] in counts:
            found[index] = SIZED_TEXT if parameters[index + 1][0] != "ptr" else 0
        elif has_given_count:
            # The other pointers may be arrays of that length, which may be 0.
            found[index] = 8 if is_last and target == "size_t" else 0
        elif not counts or parameter in counts:
            found[index] = 4 if target == "float" and "Elapsed" in name else scalar_size(parameter)
    writable = [index for index, each in enumerate(parameters) if pointee(each)]
    if len(writable) == 1 and not counts and "Get" in name and not found[writable[0]]:
        found[writable[0]] = structs.get(pointee(parameters[writable[0]]), 0)
    return found


def outputs_of(row: list[str], structs: dict[str, int]) -> list[int | str]:
    name, parameters = row[0], parameters_of(row)
    found: dict[int, int | str] = {}
    if SIZES_WORKSPACE.search(name):
        if parameters and pointee(parameters[-1]) in ("int", "size_t"):
            found = {len(parameters) - 1: scalar_size(parameters[-1])}
    elif ASKS.search(name):
        found = answers(name, parameters, structs)
    elif MAKES.search(name):
        found = made_handle(parameters)
    last = max((index for index, size in found.items() if size), default=-1)
    return [found.get(index, 0) for index in range(last + 1)]


def outputs_file(api: Api) -> str:
    """The text of api/NAME.outputs. It skips functions that have a RULE in the overlay."""
    ruled = {row[0] for row in rows(api.overlay, "RULE")}
    structs = struct_sizes(api)
    lines = ["// Written by tools/outputs.py; `make tables` regenerates it.", "#ifdef RULE"]
    for line in api.table.read_text().partition("#ifdef FUNCTION\n")[2].splitlines():
        if line.startswith("#ifdef"):
            break
        if line.startswith("#"):
            lines.append(line)
        elif line.startswith("FUNCTION("):
            row = split_arguments(line[len("FUNCTION(") : -1])
            if row[0] not in ruled and (sizes := outputs_of(row, structs)):
                lines.append(f"RULE({row[0]}, Clears<{', '.join(map(str, sizes))}>)")
    return "\n".join([*lines, ""])


def write_outputs(api: Api) -> None:
    api.table.with_suffix(".outputs").write_text(outputs_file(api))


if __name__ == "__main__":
    for each in [*typed_apis(), *rocm_apis()]:
        write_outputs(each)
