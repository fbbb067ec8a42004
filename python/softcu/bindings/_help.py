"""What `help()` shows of a function. It is made from the tables, and holds none of NVIDIA's text."""

from __future__ import annotations

from softcu.bindings._module import Module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

MANUAL = "https://nvidia.github.io/cuda-python/cuda-bindings/latest/module/{0}.html"
ANCHOR = "#cuda.bindings.{0}.{1}"

TAKEN = {
    "address": "an address, a buffer or None",
    "kernel_parameters": "(values, ctypes types), an address, a buffer of pointers or None",
}


def type_name(module: Module, description: Any, is_input: bool = False) -> str:
    match description:
        case None:
            return "a value whose type depends on the attribute"
        case "text" | "text_field" | ("characters", _, _):
            return "str" if module.is_snake_case else "bytes"
        case ("list" | "array", element, *_):
            is_array = module.is_snake_case and element in module.entries
            return element if is_array else f"list[{type_name(module, element)}]"
        case "bool" | "bool32":
            return "bool"
        case "f32" | "f64":
            return "float"
    if description in module.entries:
        return str(description)
    return TAKEN.get(description, "int") if is_input else "int"


def typed(module: Module, plan: dict[str, Any], is_input: bool) -> tuple[str, str]:
    """A parameter's name, and its type in Python."""
    description: Any = plan.get("type")
    if plan["mode"].endswith("list") and description[0] != "characters":
        description = "list", description
    optional = " or None" if is_input and plan.get("is_optional") else ""
    return plan["name"], type_name(module, description, is_input) + optional


def _section(title: str, rows: Iterable[tuple[str, str]]) -> list[str]:
    lines = [f"    {name}: {text}" for name, text in rows]
    return ["\n".join([f"{title}:", *lines])] if lines else []


def origin(module: Module, name: str, traits: dict[str, Any]) -> str:
    """The C function behind a Python one, and where to read about it."""
    short = module.name.rpartition(".")[2]
    link = MANUAL.format(short) + ANCHOR.format(short, name)
    return f"In C, since CUDA {traits['since']}:\n    {traits['prototype']}\n\n{link}"


def describe(
    module: Module,
    name: str,
    traits: dict[str, Any],
    inputs: list[tuple[str, str]],
    outputs: list[tuple[str, str]],
) -> str:
    if not module.is_snake_case:
        returned = _section("Returns a tuple", [("status", module.status), *outputs])
    else:
        returned = _section("Returns a tuple" if len(outputs) > 1 else "Returns", outputs)
        returned = [*(returned or ["Returns None."]), f"Raises {module.errors[0]} on failure."]
    return "\n\n".join([*_section("Arguments", inputs), *returned, origin(module, name, traits)])
