"""Makes the Python function for a C function."""

from __future__ import annotations

from softcu import _native
from softcu.bindings import _errors, _help, _libraries, _numbers
from softcu.bindings._module import Module, sibling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

INPUT_MODES = ("value", "reference", "buffer", "list", "kernel_parameters")


def _hook(module: Module, function: str, subject: str, name: str, *details: str) -> Any:
    def prepare(value: object, arguments: dict[str, Any]) -> Any:
        hooks = sibling("_hooks")
        call = hooks.Call(module, function, subject, arguments)
        return getattr(hooks, name)(call, value, *details)

    return prepare


def make_function(
    module: Module,
    key: str,
    symbols: tuple[tuple[str, ...], str],
    signature: str,
    result: str,
    result_type: Any,
    traits: dict[str, Any],
    plans: tuple[dict[str, Any], ...],
    *,
    address: int = 0,
) -> Any:
    name = key.lstrip("_")
    inputs = [plan for plan in plans if plan["mode"] in INPUT_MODES]
    outputs = [("result", _help.type_name(module, result_type))] if result_type else []
    outputs += [_help.typed(module, plan, False) for plan in plans if plan.get("is_returned")]
    arguments = [_help.typed(module, plan, True) for plan in inputs]
    text = _help.describe(module, name, traits, arguments, outputs)
    for index, plan in enumerate(inputs):
        plan["input"] = index
    for plan in plans:
        # An output list is no argument, so errors about it name the argument that gives its length.
        lengths = plan["extent"][1][0][1] if plan["mode"] == "output_list" else ()
        plan["subject"] = f"{name}() argument {(plans[lengths[0]] if lengths else plan)['name']!r}"
        is_array = module.is_snake_case and plan["mode"] == "output_list"
        if is_array and (code := _numbers.CODES.get(plan["type"])):
            plan["finish"] = lambda items, code=code: _numbers.Numbers(code, items)
        if "type" in plan:
            plan["type"] = module.type(plan["type"])
        if "choices" in plan:
            plan["choices"] = module.get(f"_choices_{plan['choices']}")
        if "prepare" in plan:
            plan["prepare"] = _hook(module, name, plan["subject"], *plan["prepare"])

    shown = "".join(f", {plan['name']}{'=0' if 'default' in plan else ''}" for plan in inputs)
    return _native.make_function(
        module=module.name,
        name=name,
        doc=f"{name}($self, /{shown})\n--\n\n{text}",
        guard=traits["guard"],
        attribute=traits.get("attribute", -1),
        fixed=traits.get("fixed", ()),
        signature=signature,
        parameters=list(plans),
        names=[plan["name"] for plan in inputs],
        defaults=[plan["default"] for plan in inputs if "default" in plan],
        result=result,
        result_type=module.type(result_type) if result_type else None,
        status_type=None if module.is_snake_case else module.type(module.status),
        too_small=module.too_small,
        resolve=lambda: address or _libraries.address_of(module, *symbols),
        fail=lambda status, detail: _errors.error_for(module, status, detail),
    )


def _describe_request(
    module: Module,
    name: str,
    raw: str,
    struct: str,
    fields: tuple[tuple[str, str], ...],
    returned: tuple[str, ...],
) -> str:
    *_, traits, plans = module.entry(raw)
    types = {field[0]: _help.type_name(module, field[2]) for field in module.entry(struct)[3]}
    *leading, _ = (_help.typed(module, plan, True) for plan in plans if plan["mode"] != "constant")
    inputs = [*leading, *((argument, types[field]) for argument, field in fields)]
    outputs = [(field, types[field]) for field in returned[:1] if field != "-"]
    return _help.describe(
        module, name, traits, inputs, outputs if returned else [("result", struct)]
    )


def make_request(
    module: Module,
    name: str,
    raw: str,
    leading: tuple[str, ...],
    struct: str,
    fields: tuple[tuple[str, str], ...],
    returned: tuple[str, ...],
) -> Callable[..., Any]:
    """Wraps an NVML function that takes its inputs, or returns its outputs, inside a struct."""
    function, struct_class = module.get(raw), module.get(struct)
    entry = module.entry(struct)
    by_offset = {field[1]: field[0] for field in entry[3]}
    lists = [
        (field, description[1], by_offset[offset + numbers[0][0]])
        for field, offset, description, _, numbers in entry[3]
        if description[0] == "list"
    ]

    def is_short(request: Any) -> bool:
        return any(
            len(getattr(request, field)) < getattr(request, count) for field, _, count in lists
        )

    def make_room(request: Any) -> None:
        for field, element, count in lists:
            length = getattr(request, count)
            items = module.get(element)(length) if element in module.entries else [0] * length
            setattr(request, field, items)

    def call(*arguments: Any) -> Any:
        request = struct_class()
        for (_, field), value in zip(fields, arguments[len(leading) :], strict=True):
            setattr(request, field, value)
        while True:
            make_room(request)
            try:
                function(*arguments[: len(leading)], request)
            except _errors.StatusError as error:
                # NVML may report "too small" for a null list even if there are no items.
                is_empty = bool(lists) and not any(getattr(request, count) for *_, count in lists)
                if error.status != module.too_small or not (is_empty or is_short(request)):
                    raise
            if not is_short(request):
                break
        match returned:
            case ("-",):
                return None
            case (field,):
                return getattr(request, field)
            case (field, count):
                return getattr(request, field)[: getattr(request, count)]
        return request

    # With the real parameter names, Python checks the arguments and `inspect` can show them.
    names = ", ".join([*leading, *(argument for argument, _ in fields)])
    wrapper: Callable[..., Any] = eval(f"lambda {names}: call({names})", {"call": call})
    wrapper.__name__ = wrapper.__qualname__ = name
    wrapper.__module__ = module.name
    wrapper.__doc__ = _describe_request(module, name, raw, struct, fields, returned)
    return wrapper
