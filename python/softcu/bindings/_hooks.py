"""The hooks that PREPARE rows name. Each checks an argument, and returns what to pass to C."""

from __future__ import annotations

from softcu import _native
from softcu.bindings import _scalars
from softcu.bindings._module import Module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Call:
    def __init__(
        self, module: Module, function: str, subject: str, arguments: dict[str, Any]
    ) -> None:
        self.module = module
        self.function = function
        self.subject = subject
        self.arguments = arguments

    def check_length(self, value: object, needed: int, item: int | None = None) -> None:
        """Raises if a buffer is too short. A non-null address has no known length, so passes."""
        subject = self.subject if item is None else f"{self.subject}, item {item},"
        length = _native.buffer_length(value, subject)
        if length is not None and length < needed:
            raise _native.TooShortError(f"{subject} has {length} bytes, but needs {needed}")


def sized_by(call: Call, value: object, suffix: str) -> object:
    """Checks a buffer against the size that a second function, such as nvrtcGetPTXSize, gives."""
    twin = call.function + suffix if call.function + suffix in call.module.entries else suffix
    size = call.module.get(twin)(next(iter(call.arguments.values())))
    call.check_length(value, size if call.module.is_snake_case else size[1] or 0)
    return value


def sized_buffers(call: Call, buffers: object, sizes: str) -> object:
    lengths = call.arguments[sizes]
    if isinstance(buffers, list | tuple) and hasattr(lengths, "__iter__"):
        for index, (buffer, length) in enumerate(zip(buffers, lengths, strict=False)):
            if hasattr(length, "__int__"):
                call.check_length(buffer, int(length), index)
    return buffers


def option_values(call: Call, values: Any, options: str, enum: str) -> _native.Memory | None:
    """Converts JIT option values to an array of void*, and checks the log buffers' lengths.

    A number is stored in the pointer itself, and a log's length is the value of another option.
    """
    if values is None:
        return None
    keys = call.arguments[options]
    if isinstance(values, list | tuple) and isinstance(keys, list | tuple):
        # The wall time is an output, for which callers pass 0.0.
        values = [int(value) if isinstance(value, float) else value for value in values]
        given = dict(zip(keys, values, strict=False))
        for option in call.module.get(enum):
            # In both APIs, the option for a log's length follows the option for its buffer.
            if option.name.upper().replace("_", "").endswith("LOGBUFFER") and option in given:
                length = given.get(option + 1, 0)
                if hasattr(length, "__int__"):
                    call.check_length(given[option], int(length), keys.index(option))
    return _native.make_array(_scalars.TYPES["address"], values, call.subject)


def location_summaries(call: Call, locations: object, struct: str) -> object:
    size, granularity = int(call.arguments["size"]), int(call.arguments["summaryGranularity"])
    needed = -(-size // granularity) if granularity else 0
    if not isinstance(locations, call.module.get(struct)):
        raise TypeError(f"{call.subject} must be {struct}, not {type(locations).__name__}")
    if needed > 1:
        raise ValueError(f"{call.subject} holds one summary, but needs {needed}: ask for less")
    return locations


def text_or_address(call: Call, value: object) -> object:
    return value.encode() if isinstance(value, str) else value
