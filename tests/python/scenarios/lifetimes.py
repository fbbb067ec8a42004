"""`python lifetimes.py NAME` runs one scenario, on the fakes or on a GPU. Each asserts what it must."""

import asyncio
import ctypes
import faulthandler
import gc
import os
import resource
import sys
import threading
import time
import warnings
import weakref
from pathlib import Path

import softcu
from softcu import callback, cufile_driver
from softcu.bindings import cufile, driver, runtime

HOST_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
LIBC = ctypes.CDLL(None)


def ok(result):
    assert result[0] == 0, result
    return result[1] if len(result) > 1 else None


def start_cuda():
    ok(driver.cuInit(0))
    ok(driver.cuCtxSetCurrent(ok(driver.cuDevicePrimaryCtxRetain(0))))
    return ok(driver.cuStreamCreate(0))


def hold_up(stream, seconds):
    ok(driver.cuLaunchHostFunc(stream, LIBC.usleep, int(seconds * 1e6)))


def eventually(holds):
    deadline = time.monotonic() + 20
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.001)


def refused(exception, words, function, *arguments):
    try:
        function(*arguments)
    except exception as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"{function} took {arguments}")


class Tracked:
    """A callable whose destruction can be observed."""

    alive = weakref.WeakSet()

    def __init__(self, calls):
        self.calls = calls
        self.alive.add(self)

    def __call__(self, *arguments):
        self.calls.append(arguments)


def callables_run_in_order():
    stream, calls, data = start_cuda(), [], object()
    ok(driver.cuLaunchHostFunc(stream, Tracked(calls), data))
    ok(runtime.cudaLaunchHostFunc(int(stream), Tracked(calls), userData=None))
    ok(driver.cuStreamAddCallback(stream, Tracked(calls), "driver", 0))
    ok(runtime.cudaStreamAddCallback(stream, Tracked(calls), "runtime", 0))
    ok(driver.cuStreamSynchronize(stream))
    assert calls[:2] == [(data,), (None,)]
    assert [(int(given), status.name, data) for given, status, data in calls[2:]] == [
        (int(stream), "CUDA_SUCCESS", "driver"),
        (int(stream), "cudaSuccess", "runtime"),
    ]
    assert not Tracked.alive


def failed_enqueueing_frees():
    assert driver.cuLaunchHostFunc(0, Tracked([]), None)[0] != 0
    refused(softcu.Error, "cuStreamAddCallback gave", callback.enqueue, 0, Tracked([]))
    stream = start_cuda()
    assert driver.cuStreamAddCallback(stream, Tracked([]), None, 1)[0] != 0
    refused(TypeError, "'hStream'", driver.cuLaunchHostFunc, "stream", Tracked([]), None)
    refused(TypeError, "'fn'", driver.cuLaunchHostFunc, stream, "function", None)
    refused(TypeError, "'stream'", callback.enqueue, "stream", Tracked([]))
    refused(TypeError, "function must", callback.enqueue, stream, 7)
    gc.collect()
    assert not Tracked.alive


def exceptions_are_reported():
    stream, reported = start_cuda(), []
    sys.unraisablehook = lambda report: reported.append(report.exc_value.args[0])

    def fail(message):
        raise KeyError(message)

    ok(driver.cuLaunchHostFunc(stream, fail, "direct"))
    ok(driver.cuStreamSynchronize(stream))
    refused(KeyError, "asked for", callback.enqueue(stream, fail, "asked for").result, 20)
    callback.enqueue(stream, fail, "dropped")
    assert type(callback.enqueue(stream, sys.exit, 3).exception(20)) is SystemExit
    assert callback.enqueue(stream, int, "7").result(20) == 7
    assert reported == ["direct", "dropped"], reported


def futures():
    stream, calls = start_cuda(), []
    hold_up(stream, 0.3)
    cancelled = callback.enqueue(stream, calls.append, "cancelled")
    assert cancelled.cancel()

    class Foreign:
        def __cuda_stream__(self):
            return 0, int(stream)

    async def main():
        names = [callback.enqueue(each, threading.current_thread) for each in (stream, Foreign())]
        return [thread.name for thread in await asyncio.gather(*names)], await callback.enqueue(
            stream, driver.cuInit, 0
        )

    assert asyncio.run(main()) == (["softcu.callback"] * 2, (0,))
    assert not calls


def a_failed_stream_fails_the_future():
    stream, calls = start_cuda(), []
    ptx = b".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry fail() { trap; }\0"
    kernel = ok(driver.cuModuleGetFunction(ok(driver.cuModuleLoadData(ptx)), b"fail"))
    hold_up(stream, 0.3)
    ok(driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream, 0, 0))
    future = callback.enqueue(stream, Tracked(calls))
    refused(softcu.Error, "the stream failed with CUDA_ERROR_", future.result, 20)
    assert not calls


def graphs_own_their_callables():
    stream, calls = start_cuda(), []
    ok(runtime.cudaLaunchHostFunc(stream, id, None))  # The runtime must not start in a capture.
    ok(driver.cuStreamSynchronize(stream))
    ok(driver.cuStreamBeginCapture(stream, 0))
    ok(driver.cuLaunchHostFunc(stream, Tracked(calls), "driver"))
    ok(runtime.cudaLaunchHostFunc(stream, Tracked(calls), "runtime"))
    first = callback.enqueue(stream, Tracked(calls), "thread")
    graph = ok(driver.cuStreamEndCapture(stream))
    executable = ok(driver.cuGraphInstantiate(graph, 0))
    ok(driver.cuGraphDestroy(graph))
    assert not first.done()
    for _ in range(3):
        ok(driver.cuGraphLaunch(executable, stream))
    callback.enqueue(stream, int).result(20)
    assert sorted(calls) == sorted([("driver",), ("runtime",), ("thread",)] * 3)
    assert first.done() and len(Tracked.alive) == 3
    ok(driver.cuStreamSynchronize(stream))
    ok(driver.cuGraphExecDestroy(executable))
    eventually(lambda: not Tracked.alive)

    ok(driver.cuStreamBeginCapture(stream, 0))
    never = callback.enqueue(stream, int)
    ok(driver.cuGraphDestroy(ok(driver.cuStreamEndCapture(stream))))
    eventually(never.cancelled)


def many_callbacks_leak_nothing():
    stream, data, runs = start_cuda(), object(), [0]

    def count(*_):
        runs[0] += 1

    def enqueue_many(rounds):
        for _ in range(rounds):
            for _ in range(250):
                ok(driver.cuLaunchHostFunc(stream, count, data))
                ok(driver.cuStreamAddCallback(stream, count, data, 0))
            ok(driver.cuStreamSynchronize(stream))
            [callback.enqueue(stream, count, data) for _ in range(500)][-1].result(60)
        callback.enqueue(stream, int).result(60)
        gc.collect()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return sys.getrefcount(data), sys.getallocatedblocks(), peak

    before, after = enqueue_many(4), enqueue_many(100)
    assert runs == [104_000]
    assert after[0] == before[0] and after[1] - before[1] < 1000, (before, after)
    assert after[2] - before[2] < 2048, (before, after)


def free_with_the_gil(kind):
    """Another extension enters CUDA with the GIL, while a callback is pending."""
    stream, calls = start_cuda(), []
    memory = ok(driver.cuMemAlloc(1 << 20))
    free = ctypes.PyDLL(softcu.load("cuda").path).cuMemFree_v2
    through_ctypes = HOST_FUNCTION(calls.append)
    hold_up(stream, 0.3)
    if kind == "ctypes":
        ok(driver.cuLaunchHostFunc(stream, through_ctypes, 0))
    elif kind == "softcu":
        future = callback.enqueue(stream, calls.append, 0)
    faulthandler.dump_traceback_later(3, exit=True)
    assert free(ctypes.c_uint64(int(memory))) == 0
    faulthandler.cancel_dump_traceback_later()
    if kind == "softcu":
        future.result(20)


def cufile_reads(path):
    start_cuda()
    cufile_driver.driver_open()
    read(path)
    cufile_driver.driver_close()
    refused(RuntimeError, "no driver_open", cufile_driver.driver_close)
    assert cufile_driver.libcufile_version() >= (1, 8)


def read(path):
    expected = Path(path).read_bytes()
    memory, copy = ok(driver.cuMemAlloc(len(expected))), bytearray(len(expected))
    description = cufile.Descr()
    description.type = cufile.FileHandleType.OPAQUE_FD
    description.handle.fd = os.open(path, os.O_RDONLY)
    handle = cufile.handle_register(description.ptr)
    assert cufile.read(handle, int(memory), len(copy), 0, 0) == len(copy)
    cufile.handle_deregister(handle)
    ok(driver.cuMemcpyDtoH(copy, memory, len(copy)))
    assert copy == expected


def cufile_settings():
    get, set_ = cufile_driver.get, cufile_driver.set
    before = {name: get(name) for name in dir(cufile_driver.properties)}
    assert before["poll_mode"] is False and before["allow_compat_mode"] is True
    with set_({"poll_mode": True, "max_device_cache_size": 65536}):
        assert (get("poll_mode"), cufile_driver.properties.max_device_cache_size) == (True, 65536)
    refused(RuntimeError, "multiples of 4", set_, {"poll_mode": True, "poll_thresh_size": 7})
    refused(KeyError, "read-only", set_, "major_version", 1)
    refused(KeyError, "poll_mode", get, "pol_mode")
    refused(TypeError, "poll_thresh_size", set_, "poll_thresh_size", "8")
    refused(ValueError, "poll_thresh_size", set_, "poll_thresh_size", -4)
    refused(ValueError, "one dict", set_, "poll_mode")
    assert {name: get(name) for name in before} == before

    cufile_driver.initialize()
    with warnings.catch_warnings(record=True) as caught:
        cufile_driver.properties.poll_thresh_size = 16
    assert get("poll_thresh_size") == 16
    print(*(warning.message for warning in caught), file=sys.stderr)


def exit_while_busy(way, path):
    stream = start_cuda()
    for _ in range(2):
        cufile_driver.initialize() if way != "open" else cufile_driver.driver_open()
    read(path)
    for _ in range(20):
        hold_up(stream, 0.002)
        ok(driver.cuLaunchHostFunc(stream, time.sleep, 0.001))
        ok(driver.cuStreamAddCallback(stream, lambda *_: None, None, 0))
        callback.enqueue(stream, time.sleep, 0.001)
    if way == "exit":
        sys.exit(0)


def fork_with_work_pending():
    stream = start_cuda()
    cufile_driver.initialize()
    hold_up(stream, 0.2)
    future = callback.enqueue(stream, os.getpid)
    warnings.simplefilter("ignore", DeprecationWarning)
    if (child := os.fork()) == 0:
        refused(RuntimeError, "was forked", cufile_driver.driver_open)
        sys.exit(0)
    assert os.waitpid(child, 0)[1] == 0
    assert future.result(20) == os.getpid()


globals()[sys.argv[1]](*sys.argv[2:])
print("done")
