"""A process that holds cuda.bindings as well as softcu."""

import gc
import sys
import types
import weakref

import numpy
import pytest
from cuda.bindings import driver as peer
from cuda.bindings import nvml as peer_nvml
from cuda.bindings import runtime as peer_runtime
from softcu.bindings import driver, nvml, runtime
from support import needs_newest_peer, run, wheels


@pytest.mark.parametrize("value", [0, 5, 2**62, 2**64 - 1])
@pytest.mark.parametrize(
    ("own_class", "peer_class"),
    [
        (driver.CUcontext, peer.CUcontext),
        (driver.CUstream, peer_runtime.cudaStream_t),
        (runtime.cudaStream_t, peer.CUstream),
        (runtime.cudaKernel_t, peer_runtime.cudaKernel_t),
    ],
)
def test_a_handle_equals_and_hashes_as_the_peers(own_class, peer_class, value):
    ours, theirs = own_class(value), peer_class(value)
    assert ours == theirs and not ours != theirs  # noqa: SIM202
    assert ours != peer_class(value ^ 1)
    assert hash(ours) == hash(theirs) and {ours: 1}[theirs] == 1


def test_a_handle_equals_nothing_else():
    context = driver.CUcontext(5)
    for other in peer.CUstream(5), peer.CUdeviceptr(5), peer.CUmemLocation(), 5, 5.0, None:
        assert context != other
    assert driver.CUdevice(-1) == peer.CUdevice(-1)


@needs_newest_peer
def test_the_peers_handles_answer_for_themselves():
    """The manual states this limit. If the test fails, the peer has lifted it."""
    assert peer.CUcontext(5).__eq__(driver.CUcontext(5)) is False


def test_the_peers_structs_are_arguments(fakes):
    run(
        """
        import ctypes, pytest
        from cuda.bindings import driver as peer
        from softcu.bindings import driver
        handle = peer.CUipcMemHandle()
        ctypes.memmove(handle.getPtr(), bytes([7, *[0] * 62, 8]), 64)
        assert int(driver.cuIpcOpenMemHandle(handle, 1)[1]) == 1_008_007
        assert driver.cuMemcpy2D(peer.CUDA_MEMCPY2D()) == (0,)
        assert driver.cuMemSetAccess(0, 0, [peer.CUmemAccessDesc()], 1) == (0,)
        with pytest.raises(TypeError, match="'pCopy' must be CUDA_MEMCPY2D"):
            driver.cuMemcpy2D(peer.CUDA_MEMCPY3D())
        """,
        **fakes,
    )


def test_a_copy_of_the_peers_struct_keeps_the_original():
    class Tracked(peer.CUDA_MEMCPY3D):
        pass

    original, node = Tracked(), driver.CUDA_MEMCPY_NODE_PARAMS()
    original.Height = 3
    node.copyParams = original
    alive = weakref.ref(original)
    del original
    gc.collect()
    assert node.copyParams.Height == 3 and alive() is not None
    del node
    assert alive() is None


def test_the_peers_arrays_of_structs_are_shared():
    theirs, request = peer_nvml.PRMCounter_v1(2), nvml.PRMCounterList_v1()
    request.counters, request.num_counters = theirs, 2
    request.counters.counter_id = [4, 5]
    assert numpy.array_equal(theirs.counter_id, [4, 5])


OTHER_USER = """
        import ctypes, threading, softcu
        from softcu.bindings import runtime as r
        other = ctypes.CDLL(softcu.load("cudart").path)
        TOO_MUCH = 2**50
"""


def test_neither_sees_nor_swallows_the_others_errors(fake_runtime):
    code = """
        assert r.cudaMalloc(TOO_MUCH) == (2, None) and other.cudaPeekAtLastError() == 0
        assert r.cudaMalloc(1)[0] == 0 and r.cudaStreamQuery(0) == (600,)
        seen = []
        thread = threading.Thread(target=lambda: seen.append(r.cudaGetLastError()))
        thread.start(), thread.join()
        assert seen == [(0,)]
        assert [*r.cudaPeekAtLastError(), *r.cudaGetLastError(), *r.cudaGetLastError()] == [2, 2, 0]

        assert r.cudaLaunchHostFunc(0, print, None) == r.cudaGetLastError() == (400,)
        assert other.cudaPeekAtLastError() == 0

        assert other.cudaSetDevice(99) == 101
        assert r.cudaMalloc(1)[0] == 0 and r.cudaStreamQuery(0) == (600,)
        assert r.cudaPeekAtLastError() == r.cudaGetLastError() == (0,)
        assert other.cudaGetLastError() == 101

        # The runtime overwrites the other's error. The other must still learn of a failure.
        other.cudaSetDevice(99)
        assert r.cudaMalloc(TOO_MUCH)[0] == r.cudaGetLastError()[0] == other.cudaGetLastError() == 2
        """
    run(OTHER_USER + code, **fake_runtime)


def test_asking_for_a_version_does_not_start_the_driver(fake_runtime):
    """A real runtime starts it when asked for its last error, and a later fork is then unsafe."""
    code = """
        peeks = ctypes.c_int.in_dll(other, "peeks")
        r.cudaRuntimeGetVersion(), r.cudaDriverGetVersion(), r.cudaCreateChannelDesc(8, 0, 0, 0, 0)
        assert peeks.value == 0
        r.cudaMalloc(1)
        assert peeks.value == 1
        """
    run(OTHER_USER + code, **fake_runtime)


@pytest.mark.parametrize("major", [12, 13])
def test_a_runtime_that_cannot_start_says_so_to_everybody(fakes, major):
    run(
        """
        from softcu.bindings import runtime as r
        assert r.cudaGetLastError()[0] == r.cudaGetLastError()[0] == r.cudaGetDeviceCount()[0] != 0
        """,
        path=[wheels(major)],
        **fakes,
    )


def test_a_struct_of_another_release_is_refused(monkeypatch):
    older = types.ModuleType("older.bindings.driver")
    older.sizeof = lambda struct: 4
    members = {"__module__": older.__name__, "getPtr": lambda self: 8}
    monkeypatch.setitem(sys.modules, older.__name__, older)
    with pytest.raises(TypeError, match="of 4 bytes, from another release"):
        driver.CUmemAccessDesc().location = type("CUmemLocation", (), members)()
