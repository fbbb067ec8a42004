"""How cuda.bindings spells C's names in Python."""

from __future__ import annotations

import keyword
import re

# Words that the general rule would split.
WORDS = {"NvLink": "Nvlink", "P2P": "P2p", "PCIe": "Pcie", "bar1Size": "bar1size"}

ARGUMENTS = {
    "bytes": "numbytes",
    "format": "pformat",
    "input": "input_",
    "len": "length",
    "type": "typename",
}

# A NumPy record has these attributes already, so a field of such a name gets a trailing "_".
TAKEN_IN_RECORDS = {"base", "data", "device", "flags", "max", "min", "size", "ptr"}


def snake_case(name: str) -> str:
    for word, whole in WORDS.items():
        name = name.replace(word, whole)
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def argument_name(name: str, is_snake_case: bool) -> str:
    name = snake_case(name) if is_snake_case else ARGUMENTS.get(name, name)
    return name + "_" if keyword.iskeyword(name) else name


def field_name(name: str, is_snake_case: bool) -> str:
    if is_snake_case:
        name = snake_case(name)
    is_taken = keyword.iskeyword(name) or (is_snake_case and name in TAKEN_IN_RECORDS)
    return name + "_" if is_taken else name


def without_version(name: str) -> str:
    return re.sub(r"_[vV]\d+$", "", name)
