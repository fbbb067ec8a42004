"""The functions of the driver and the runtime that also take a Python callable."""

from __future__ import annotations

from softcu._callbacks import RELEASED, STREAM_FUNCTION, handlers, start_thread, tokens
from softcu._native import is_python_callable, launch_direct, to_address
from softcu.bindings import _libraries, driver, runtime
from softcu.bindings._libraries import IS_PER_THREAD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_launchers: dict[str, tuple[int, Any, tuple[Any], str]] = {}


def _find_launcher(api: Any, name: str) -> tuple[int, Any, tuple[Any], str]:
    """The C function's address, its status class, its result on success, and its stream's label."""
    module = api._module
    address = _libraries.address_of(module, (name,), f"{name}_ptsz")
    statuses = module.get(module.status)
    subject = f"{name}() argument {'hStream' if api is driver else 'stream'!r}"
    return _launchers.setdefault(name, (address, statuses, (statuses(0),), subject))


def _named(statuses: Any, status: int) -> Any:
    return statuses(status) if status in statuses else statuses._unnamed(status)


def _launch(
    api: Any, name: str, stream: Any, function: Any, data: Any, mode: Any = 0
) -> tuple[Any]:
    address, statuses, success, subject = _launchers.get(name) or _find_launcher(api, name)
    token, status = next(tokens), -1
    handlers[token] = function, data
    try:
        status, is_in_graph = launch_direct(
            address, stream, subject, IS_PER_THREAD, token, mode, api is runtime
        )
    finally:
        if status:
            handlers.pop(token, None)
    if is_in_graph:
        start_thread()
    return (_named(statuses, status),) if status else success


def _add(
    raw: Callable[..., tuple[Any]],
    classes: tuple[type, type],
    stream: Any,
    function: Any,
    data: Any,
    flags: int,
) -> tuple[Any]:
    """`classes` are those of a stream and of a status."""
    if not is_python_callable(function):
        return raw(stream, function, data, flags)
    handle = classes[0](to_address(stream, f"{raw.__name__}()'s stream"))

    def handler(status: int) -> None:
        if status != RELEASED:
            function(handle, _named(classes[1], status), data)

    token, result = next(tokens), (-1,)
    handlers[token] = handler
    try:
        result = raw(stream, STREAM_FUNCTION, token, flags)
    finally:
        if result[0] != 0:
            handlers.pop(token, None)
    return result


def cuLaunchHostFunc(hStream: Any, fn: Any, userData: Any) -> tuple[driver.CUresult]:
    """Calls cuLaunchHostFunc. A Python callable is called as fn(userData). Returns status."""
    if is_python_callable(fn):
        return _launch(driver, "cuLaunchHostFunc", hStream, fn, userData)
    return (driver._cuLaunchHostFunc(hStream, fn, userData)[0],)


def cuLaunchHostFunc_v2(
    hStream: Any, fn: Any, userData: Any, syncMode: int
) -> tuple[driver.CUresult]:
    """Calls cuLaunchHostFunc_v2. A Python callable is called as fn(userData). Returns status."""
    if is_python_callable(fn):
        return _launch(driver, "cuLaunchHostFunc_v2", hStream, fn, userData, syncMode)
    return (driver._cuLaunchHostFunc_v2(hStream, fn, userData, syncMode)[0],)


def cuStreamAddCallback(
    hStream: Any, callback: Any, userData: Any, flags: int
) -> tuple[driver.CUresult]:
    """Calls cuStreamAddCallback. A Python callable gets stream, status, userData. Returns status."""
    classes = driver.CUstream, driver.CUresult
    return _add(driver._cuStreamAddCallback, classes, hStream, callback, userData, flags)


def cudaLaunchHostFunc(stream: Any, fn: Any, userData: Any) -> tuple[runtime.cudaError_t]:
    """As cuLaunchHostFunc."""
    if is_python_callable(fn):
        return _launch(runtime, "cudaLaunchHostFunc", stream, fn, userData)
    return (runtime._cudaLaunchHostFunc(stream, fn, userData)[0],)


def cudaLaunchHostFunc_v2(
    stream: Any, fn: Any, userData: Any, syncMode: int
) -> tuple[runtime.cudaError_t]:
    """As cuLaunchHostFunc_v2."""
    if is_python_callable(fn):
        return _launch(runtime, "cudaLaunchHostFunc_v2", stream, fn, userData, syncMode)
    return (runtime._cudaLaunchHostFunc_v2(stream, fn, userData, syncMode)[0],)


def cudaStreamAddCallback(
    stream: Any, callback: Any, userData: Any, flags: int
) -> tuple[runtime.cudaError_t]:
    """As cuStreamAddCallback."""
    classes = runtime.cudaStream_t, runtime.cudaError_t
    return _add(runtime._cudaStreamAddCallback, classes, stream, callback, userData, flags)
