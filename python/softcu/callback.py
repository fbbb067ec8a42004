"""Runs a Python callable after the work in a CUDA stream, without risk of a deadlock on the GIL.

The driver's thread only queues an event, and a thread of softcu's runs the callable.
"""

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
    """The result of `enqueue`: a `concurrent.futures.Future` that can also be awaited.

    If it holds an exception that is never retrieved, that exception goes to `sys.unraisablehook`.
    """

    _unseen: BaseException | None = None

    def result(self, timeout: float | None = None) -> _Result:
        """Waits up to `timeout` seconds, then returns the function's result or raises its error."""
        self.exception(timeout)
        return super().result()

    def exception(self, timeout: float | None = None) -> BaseException | None:
        """Waits up to `timeout` seconds, then returns the function's exception, or None."""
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
        # A graph calls this at each launch. Only the first launch has the caller's future. Later
        # ones get a temporary future, whose destructor reports any exception.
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
        # An exception's traceback holds this frame. If the frame kept the future, the cycle would
        # delay the report of an unretrieved exception until the next garbage collection.
        del future


def _handle_of(stream: Any) -> int:
    if protocol := getattr(stream, "__cuda_stream__", None):
        return int(protocol()[1])
    # Older releases of PyTorch and CuPy lack __cuda_stream__, and have these attributes instead.
    handle = getattr(stream, "cuda_stream", getattr(stream, "ptr", stream))
    return _native.to_address(handle, "enqueue() argument 'stream'")


def enqueue(stream: Any, function: Callable[..., _Result], /, *arguments: Any) -> Future[_Result]:
    """Calls `function(*arguments)` on softcu's thread, after the work that is now in the stream.

    The stream does not wait for the function, and the function may call CUDA. Functions run one at
    a time, so one must not wait for a later one. In a captured graph it runs at each launch.

    Args:
        stream: A stream's handle, or a stream object of PyTorch, CuPy or cuda.core.

    Returns:
        A future for the function's result. If the stream fails, the future gets a `softcu.Error`.

    Raises:
        softcu.Error: There is no driver, or it refused the callback.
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
