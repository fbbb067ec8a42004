"""Opens, closes and configures cuFile's driver, with the calls of kvikio.cufile_driver.

Without a usable cuFile they raise softcu.Error, which is a RuntimeError.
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

# In the order of softcu::cufile::Setting.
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
    """Opens the driver. It stays open until each call has had its `driver_close`, or until exit."""
    _opened.append(_native.cufile_open())


def driver_close() -> None:
    """Undoes one `driver_open`."""
    try:
        driver = _opened.pop()
    except IndexError:
        softcu.load("cufile")
        raise softcu.Error("driver_close has no driver_open to undo") from None
    driver.close()


def initialize() -> None:
    """Keeps the driver open until the interpreter exits. Calling it again does nothing."""
    if not _initialized:
        _initialized.append(_native.cufile_open())


def _close_all() -> None:
    for drivers in _opened, _initialized:
        while drivers:
            drivers.pop().close()


atexit.register(_close_all)


def libcufile_version() -> tuple[int, int]:
    """Such as (1, 15); (0, 0) for a release before 1.8, which cannot tell."""
    version = _native.cufile_version()
    return version // 1000, version % 1000 // 10


def get(config_name: str) -> Any:
    """One of the driver's properties. Sizes are in KiB."""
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
    """Sets properties at once, all or none, and restores them at the end of a `with` block."""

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
    """Takes a name and a value, or one dict of them."""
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
