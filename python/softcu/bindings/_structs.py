"""The bases of the struct classes."""

from __future__ import annotations

from softcu import _native
from softcu.bindings._numbers import CODES, Numbers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from typing_extensions import Self


def sizeof(objType: type) -> int:
    """The size in bytes of a struct or a handle, given its class."""
    if not isinstance(objType, type) or not issubclass(objType, _native.Memory):
        raise TypeError(
            f"sizeof() argument 'objType' must be a struct or handle class: {objType!r}"
        )
    return objType._type.size


class Struct(_native.Record):
    """A struct of the driver, the runtime or NVRTC. It starts zeroed, or wraps `_ptr`."""

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]
    _lists: ClassVar[set[str]]

    def __repr__(self) -> str:
        lines = []
        for name in self._fields:
            # In a union, a pointer's bytes may be anything, so lists are not followed.
            is_list = name in self._lists
            value = "[...]" if is_list else getattr(self, name)
            if isinstance(value, Struct):
                lines += [f"{name} :", *(f"    {line}" for line in repr(value).splitlines())]
            else:
                lines.append(f"{name} : {value if is_list else repr(value)}")
        return "\n".join(lines)


def _address(argument: str, value: int) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"argument {argument!r} must be an integer, not {type(value).__name__}")
    if not 0 <= int(value) < 2**63:
        raise ValueError(f"argument {argument!r} must be from 0 to 2**63 - 1, not {value}")
    return int(value)


class Records(_native.Record):
    """One struct of cuFile or NVML, or an array of them, whose fields are then NumPy arrays."""

    __slots__ = ()
    _dtype: ClassVar[Any]

    def __new__(cls, size: int = 1) -> Self:
        return _native.make_records(cls, _address("size", size), 0, None, False)

    @classmethod
    def from_ptr(
        cls, ptr: int, size: int = 1, readonly: bool = False, owner: object = None
    ) -> Self:
        """Wraps memory that stays the caller's."""
        # For a struct that is no array, cuda.bindings takes (ptr, readonly, owner).
        if isinstance(size, bool):
            return cls.from_ptr(ptr, 1, size, readonly if owner is None else owner)
        if _address("ptr", ptr) == 0:
            raise ValueError("argument 'ptr' must not be null")
        return _native.make_records(cls, _address("size", size), int(ptr), owner, bool(readonly))

    @classmethod
    def from_buffer(cls, buffer: Any) -> Self:
        """Shares the memory of a buffer that holds whole structs."""
        # NumPy does not export an array whose structs hold a union.
        is_numpy = hasattr(buffer, "dtype") and getattr(
            getattr(buffer, "flags", 0), "c_contiguous", False
        )
        view = memoryview(buffer.reshape(-1).view("u1") if is_numpy else buffer)
        count, rest = divmod(view.nbytes, cls._type.size)
        if rest or not view.contiguous:
            raise ValueError(f"argument 'buffer' must hold whole structs of {cls._type.size} bytes")
        return _native.make_records(cls, count, _native.buffer_address(view), view, view.readonly)

    @classmethod
    def from_data(cls, data: Any) -> Self:
        """Shares the memory of a NumPy array with this struct's dtype."""
        if not hasattr(data, "dtype"):
            raise TypeError(f"argument 'data' must be a NumPy array, not {type(data).__name__}")
        if data.dtype != cls._dtype() or (data.ndim != 1 and data.size != 1):
            raise ValueError(f"argument 'data' must be flat, and have the dtype of {cls.__name__}")
        return cls.from_buffer(data)

    @property
    def ptr(self) -> int:
        return self.getPtr()

    def _numpy(self) -> Any:
        import numpy

        array: Any = numpy.frombuffer(memoryview(self), self._dtype())
        return array.view(numpy.recarray)

    def __int__(self) -> int:
        return self.getPtr()

    def __len__(self) -> int:
        return _native.count_records(self)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and memoryview(self) == memoryview(other)

    def __getitem__(self, key: int | slice | str) -> Any:
        if isinstance(key, str):
            return self._numpy()[key]
        chosen = range(len(self))[key]
        if isinstance(chosen, int):
            return _native.slice_records(self, chosen, 1)
        if chosen.step != 1:
            raise ValueError("a slice of structs cannot have a step")
        return _native.slice_records(self, chosen.start, len(chosen))

    def __setitem__(self, key: int | slice | str, value: Any) -> None:
        if isinstance(key, str) or not isinstance(value, type(self)):
            self._numpy()[key] = value
        else:
            memoryview(self[key])[:] = memoryview(value)

    def __repr__(self) -> str:
        size = "" if len(self) == 1 else f"[{len(self)}]"
        return f"<{type(self).__module__}.{type(self).__name__}{size} at {self.ptr:#x}>"


def _as_numpy(field: Any, records: Records, name: str) -> Any:
    """An array field of one struct as a NumPy view, or as a list if NumPy is not installed."""
    try:
        return records._numpy()[name][0]
    except ModuleNotFoundError:
        return field.__get__(records)


def column(name: str, field: Any, description: Any, is_numpy: bool) -> property:
    """The property for a field of Records: a plain value for one struct, else a NumPy array."""
    code = CODES.get(description[1]) if description[0] in ("array", "list") else None
    is_numpy_record = is_numpy and code is None

    def get(records: Records) -> Any:
        if len(records) != 1 or is_numpy_record:
            return records._numpy()[name]
        if is_numpy:
            return _as_numpy(field, records, name)
        return field.__get__(records) if code is None else Numbers(code, field.__get__(records))

    def set(records: Records, value: Any) -> None:
        if len(records) == 1 and not (is_numpy_record and hasattr(value, "dtype")):
            field.__set__(records, value)
        else:
            records._numpy()[name] = value

    return property(get, set)
