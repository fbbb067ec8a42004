"""Enums that are quick to make: `enum.IntEnum` takes milliseconds for one of CUDA's."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, TypeVar

    Member = TypeVar("Member")


class EnumType(type):
    __members__: dict[str, Any]
    _by_value: dict[int, Any]

    def __iter__(cls: type[Member]) -> Iterator[Member]:
        members: dict[int, Member] = vars(cls)["_by_value"]
        return iter(members.values())

    def __len__(cls) -> int:
        return len(cls._by_value)

    def __contains__(cls, value: object) -> bool:
        return value in cls._by_value

    def __getitem__(cls: type[Member], name: str) -> Member:
        member: Member = vars(cls)["__members__"][name]
        return member

    def __repr__(cls) -> str:
        return f"<enum {cls.__name__!r}>"


class Enum(int, metaclass=EnumType):
    """An integer with a name."""

    name: str

    def __init_subclass__(cls) -> None:
        """Supports enums made by a `class` statement, as cuda.core makes them under the alias.

        A member is given as a value, or as (value, docstring).
        """
        if "__members__" in vars(cls):
            return
        given = {name: each for name, each in vars(cls).items() if isinstance(each, int | tuple)}
        pairs = {
            name: each if isinstance(each, tuple) else (each, None)
            for name, each in given.items()
            if not name.startswith("_")
        }
        cls.__members__, cls._by_value = {}, {}
        _add_members(cls, tuple((name, value) for name, (value, _) in pairs.items()))
        for name, (_, text) in pairs.items():
            cls.__members__[name].__doc__ = text

    def __new__(cls: type[Member], value: int) -> Member:
        try:
            member: Member = vars(cls)["_by_value"][value]
        except KeyError:
            raise ValueError(f"{value!r} is not a valid {cls.__name__}") from None
        return member

    @classmethod
    def _unnamed(cls, value: int) -> Enum:
        """For a value that a library gives and the tables lack, as after a new release of CUDA."""
        member = int.__new__(cls, value)
        member.name = "UNKNOWN"
        return member

    @property
    def value(self) -> int:
        return int(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self.name}: {int(self)}>"

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        if type(self).__members__.get(self.name) is self:
            return getattr, (type(self), self.name)
        return self._unnamed, (int(self),)


def make(module: str, name: str, values: tuple[tuple[str, int], ...]) -> Any:
    """Where names share a value, the first is the member's own and the rest are its aliases."""
    enum: Any = EnumType(name, (Enum,), {"__module__": module, "__members__": {}, "_by_value": {}})
    _add_members(enum, values)
    return enum


def _add_members(enum: Any, values: tuple[tuple[str, int], ...]) -> None:
    for member_name, value in values:
        member = enum._by_value.get(value)
        if member is None:
            member = enum._by_value[value] = int.__new__(enum, value)
            member.name = member_name
        enum.__members__[member_name] = member
        setattr(enum, member_name, member)
