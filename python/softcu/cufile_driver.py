"""Opens, closes and configures cuFile's driver, with the same API as `kvikio.cufile_driver`.

If there is no usable cuFile, the functions raise `softcu.Error`, which is a `RuntimeError`.
"""

from __future__ import annotations

import atexit
import operator
import warnings

import softcu
from softcu import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

__all__ = [
    "ConfigContextManager",
    "driver_close",
    "driver_open",
    "get",
    "initialize",
    "libcufile_version",
    "properties",
    "set",
]

# The index of each name is its value in the C++ enum softcu::cufile::Setting.
_SETTABLE = (
    "poll_mode",
    "poll_thresh_size",
    "max_direct_io_size",
    "max_device_cache_size",
    "max_pinned_memory_size",
)
_NAMES = (
    "is_gds_available",
    "major_version",
    "minor_version",
    "allow_compat_mode",
    "per_buffer_cache_size",
    *_SETTABLE,
)

_opened: list[_native.CufileDriver] = []
_initialized: list[_native.CufileDriver] = []


def driver_open() -> None:
    """Opens the driver. It stays open until every call is matched by `driver_close`, or exit."""
    _opened.append(_native.cufile_open())


def driver_close() -> None:
    """Undoes one `driver_open`, and raises `softcu.Error` if there is none to undo."""
    try:
        driver = _opened.pop()
    except IndexError:
        softcu.load("cufile")
        raise softcu.Error("driver_close has no driver_open to undo") from None
    driver.close()


def initialize() -> None:
    """Opens the driver and keeps it open until the interpreter exits. Later calls do nothing."""
    if not _initialized:
        _initialized.append(_native.cufile_open())


def _close_all() -> None:
    for drivers in _opened, _initialized:
        while drivers:
            drivers.pop().close()


atexit.register(_close_all)


def libcufile_version() -> tuple[int, int]:
    """Returns cuFile's version, such as (1, 15). Releases before 1.8 give (0, 0)."""
    version = _native.cufile_version()
    return version // 1000, version % 1000 // 10


def get(config_name: str) -> Any:
    """Returns one of the driver's `properties` by name. An unknown name raises `KeyError`."""
    if config_name not in _NAMES:
        raise KeyError(f"{config_name!r} is none of {', '.join(_NAMES)}")
    return _native.cufile_properties()[config_name]


def _cannot_be_set(name: str) -> str:
    reason = "read-only" if name in _NAMES else "no property"
    return f"{name!r} is {reason}, and cannot be set; these can: {', '.join(_SETTABLE)}"


def _checked(name: str, value: Any) -> int:
    if name not in _SETTABLE:
        raise KeyError(_cannot_be_set(name))
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not 0 <= number < (2 if name == "poll_mode" else 1 << 64):
        raise ValueError(f"{name} cannot be {number}")
    return number


def _put(name: str, value: int) -> bool:
    return _native.cufile_set(_SETTABLE.index(name), value)


class ConfigContextManager:
    """Sets properties when it is created, and restores them at the end of a `with` block.

    `set` returns one. If any property cannot be set, those that were set are restored.
    """

    def __init__(self, config: Mapping[str, Any]) -> None:
        values = {name: _checked(name, value) for name, value in config.items()}
        before = _native.cufile_properties()
        self._old: dict[str, int] = {}
        try:
            for name, value in values.items():
                is_in_effect = _put(name, value)
                self._old[name] = before[name]
                if not is_in_effect:
                    problem = f"cuFile's driver is open, and keeps its {name} until it is closed"
                    warnings.warn(problem, RuntimeWarning, stacklevel=3)
        except BaseException:
            self.__exit__()
            raise

    def __enter__(self) -> None:
        return None

    def __exit__(self, *exception: object) -> None:
        for name, value in self._old.items():
            _put(name, value)


def set(*config: Any) -> ConfigContextManager:
    """Changes `properties`: call it as `set(name, value)` or `set({name: value, ...})`.

    In a `with` statement, the old values are restored at the end of the block. Set properties before
    you open the driver. Recent releases keep their old values while they are open, and this function
    then gives a `RuntimeWarning`. An unknown or read-only name raises `KeyError`.
    """
    match config:
        case (dict(values),):
            return ConfigContextManager(values)
        case (str(name), value):
            return ConfigContextManager({name: value})
    raise ValueError("set takes a name and a value, or one dict")


class _Properties:
    """The driver's properties as attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in _NAMES:
            raise AttributeError(f"cuFile's driver has no property {name!r}")
        return get(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in _SETTABLE:
            raise AttributeError(_cannot_be_set(name))
        ConfigContextManager({name: value})

    def __dir__(self) -> tuple[str, ...]:
        return _NAMES


properties = _Properties()
"""The driver's properties as attributes, such as `properties.poll_mode`. Sizes are in KiB.

These can be read and assigned: `poll_mode`, `poll_thresh_size`, `max_direct_io_size`,
`max_device_cache_size` and `max_pinned_memory_size`.

These can only be read: `is_gds_available`, `major_version`, `minor_version`, `allow_compat_mode`
and `per_buffer_cache_size`.
"""
