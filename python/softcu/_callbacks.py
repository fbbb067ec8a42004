"""Keeps the callables that the driver has yet to call, each under a number that it was given."""

from __future__ import annotations

import atexit
import itertools
import os
import sys
import threading

from softcu import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# A handler gets this in place of the stream's status when it will not be called any more.
RELEASED = -1
_REPLAYED = -2
_LONGEST_WAIT_AT_EXIT = 5.0

tokens = itertools.count(1)
# Each value is a function that takes the stream's status, or a host function with its argument.
handlers: dict[int, Callable[[int], object] | tuple[Callable[[Any], object], Any]] = {}

_thread: threading.Thread | None = None
_thread_lock = threading.Lock()
_is_closed = False


def _run(token: int, status: int) -> None:
    if status == _REPLAYED:
        handler, status = handlers.get(token), 0
    else:
        handler = handlers.pop(token, None)
    if not isinstance(handler, tuple):
        if handler is not None:
            handler(status)
    elif status != RELEASED:
        handler[0](handler[1])


def _serve() -> None:
    while events := _native.wait_for_events():
        for token, status in events:
            try:
                _run(token, status)
            except BaseException:  # A future's done-callback raised; the other futures must go on.
                sys.excepthook(*sys.exc_info())


def start_thread() -> bool:
    """Starts the thread that runs queued handlers and frees those of destroyed graphs.

    Returns False if the interpreter is exiting.
    """
    global _thread
    if _thread is None and not _is_closed:
        with _thread_lock:
            if _thread is None:
                thread = threading.Thread(target=_serve, name="softcu.callback", daemon=True)
                thread.start()
                _thread = thread
    return not _is_closed


def _close() -> None:
    global _is_closed
    _is_closed = True
    _native.close_callbacks(_LONGEST_WAIT_AT_EXIT)
    if _thread is not None:
        _thread.join(_LONGEST_WAIT_AT_EXIT)
    for token in list(handlers):
        _run(token, RELEASED)


def _start_afresh() -> None:
    """Resets the state in a forked child, which has neither the driver's thread nor ours."""
    global _thread, _thread_lock
    _thread, _thread_lock = None, threading.Lock()
    handlers.clear()
    _native.start_callbacks(_run)


STREAM_FUNCTION = _native.start_callbacks(_run)
atexit.register(_close)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_start_afresh)
