"""Runs Python callables after a CUDA stream's work, in a way that cannot deadlock."""

from __future__ import annotations

import concurrent.futures
from collections.abc import Callable, Generator
from typing import Any, TypeVar

import softcu
from softcu import _callbacks, _native
from softcu.bindings._libraries import IS_PER_THREAD

__all__ = ["Future", "enqueue"]

_Result = TypeVar("_Result")


class Future(concurrent.futures.Future[_Result]):
    """It can also be awaited. An exception that nobody asks for goes to sys.unraisablehook."""

    _unseen: BaseException | None = None

    def result(self, timeout: float | None = None) -> _Result:
        self.exception(timeout)
        return super().result()

    def exception(self, timeout: float | None = None) -> BaseException | None:
        error = super().exception(timeout)
        self._unseen = None
        return error

    def __await__(self) -> Generator[Any, None, _Result]:
        import asyncio

        return asyncio.wrap_future(self).__await__()

    def __del__(self) -> None:
        if self._unseen is not None:
            raise self._unseen


class _Call:
    def __init__(
        self, future: Future[Any], function: Callable[..., Any], arguments: tuple[Any, ...]
    ) -> None:
        self.future: Future[Any] | None = future
        self.function = function
        self.arguments = arguments

    def __call__(self, status: int) -> None:
        # A graph's later launches get futures that nobody holds, which report their exceptions.
        future, self.future = self.future or Future(), None
        if status == _callbacks.RELEASED:
            future.cancel()
        if not future.set_running_or_notify_cancel():
            return
        try:
            if status:
                raise softcu.Error(f"the stream failed with {_native.status_text(status)}")
            result = self.function(*self.arguments)
        except BaseException as error:
            future._unseen = error
            future.set_exception(error)
        else:
            future.set_result(result)
        del future  # A traceback holds this frame, and a cycle would put the report off.


def _handle_of(stream: Any) -> int:
    if protocol := getattr(stream, "__cuda_stream__", None):
        return int(protocol()[1])
    # PyTorch's streams and CuPy's, from before that protocol
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    return _native.to_address(handle, "enqueue() argument 'stream'")


def enqueue(stream: Any, function: Callable[..., _Result], /, *arguments: Any) -> Future[_Result]:
    """Calls `function(*arguments)` on softcu's thread, once the stream has done its work so far.

    The stream does not wait for it, and it may call CUDA. Raises softcu.Error if CUDA refuses.
    """
    if not callable(function):
        raise TypeError(f"function must be callable, not {type(function).__name__}")
    handle = _handle_of(stream)
    if not _callbacks.start_thread():
        raise RuntimeError("no callback can be enqueued while the interpreter exits")
    future: Future[_Result] = Future()
    token = next(_callbacks.tokens)
    _callbacks.handlers[token] = _Call(future, function, arguments)
    try:
        _native.launch_queued(handle, IS_PER_THREAD, token)
    except softcu.Error:
        _callbacks.handlers.pop(token, None)
        raise
    return future
