"""Calls every function of a module with empty arguments, and prints the form of what comes back.

It is meant for fake libraries. softcu's own plans say what kind of value each argument takes.
"""

import importlib
import inspect
import sys

from common import bindings

(module,) = bindings(sys.argv[2])
ours, peer = (
    importlib.import_module(f"{top}.bindings.{sys.argv[2]}") for top in ("softcu", "cuda")
)
plans = ours._module


def argument(plan):
    description = plan.get("type")
    if plan["mode"] == "list":
        return []
    if description == "text":
        return "a" if plans.is_snake_case else b"a"
    if description is None:
        return module.cuuint64_t(0)
    if description not in plans.entries:
        return 0
    kind = plans.entry(description)[0]
    if kind == "enum":
        return next(iter(getattr(module, description)))
    if plans.is_snake_case:
        alive.append(getattr(ours, description)())
        return alive[-1].ptr
    return getattr(module, description)()


def form(value):
    if isinstance(value, tuple):
        return tuple(map(form, value))
    if hasattr(value, "from_ptr") or (hasattr(value, "getPtr") and not hasattr(value, "__int__")):
        return "struct"
    if hasattr(value, "getPtr"):
        return "handle"
    if isinstance(value, int):
        return "enum" if hasattr(value, "name") else "int"
    return type(value).__name__ if isinstance(value, bytes | str | float | None) else "list"


alive = []
for name in sorted(set(dir(peer)) & set(dir(ours))):
    kind, *details = plans.entry(name)
    if kind == "function":
        inputs = [
            p for p in details[-1] if p["name"] in inspect.signature(getattr(ours, name)).parameters
        ]
        arguments = [argument(plan) for plan in inputs]
    elif kind == "request":
        arguments = [0] * len(inspect.signature(getattr(ours, name)).parameters)
    else:
        continue
    if name in sys.argv[3:]:
        continue
    try:
        print(name, form(getattr(module, name)(*arguments)), flush=True)
    except Exception as error:
        print(name, "raises", type(error).__name__, flush=True)
