"""Enums, handles and structs, which need no library."""

import copy
import ctypes
import gc
import pickle
import weakref

import numpy
import pytest
from cuda.bindings import driver as peer
from softcu.bindings import cufile, driver, nvml, runtime
from support import needs_newest_peer, run


@needs_newest_peer
def test_enums():
    Result = driver.CUresult
    member = Result.CUDA_ERROR_OUT_OF_MEMORY
    assert (member.name, member.value, member + 1) == ("CUDA_ERROR_OUT_OF_MEMORY", 2, 3)
    assert repr(member) == repr(peer.CUresult(2)) and f"{member}" == f"{peer.CUresult(2)}"
    assert Result(2) is Result[member.name] is list(Result)[2] is member
    assert pickle.loads(pickle.dumps(member)) is copy.deepcopy(member) is member
    assert driver.CUctx_flags(4).name == peer.CUctx_flags(4).name
    with pytest.raises(ValueError, match="77777 is not a valid CUresult"):
        Result(77777)


def test_an_alias_is_the_member_itself():
    Clock = nvml.ClockType
    assert Clock.CLOCK_SM is Clock["CLOCK_SM"] is Clock.SM is Clock(1) and Clock.SM.name == "SM"
    assert len(Clock) == len(list(Clock)) == len(Clock.__members__) / 2


def test_handles():
    stream = driver.CUstream(5)
    assert (int(stream), repr(stream), repr(driver.CUdevice(-1))) == (
        5,
        "<CUstream 0x5>",
        "<CUdevice -1>",
    )
    assert {stream: 1}[runtime.cudaStream_t(5)] == 1 and stream != driver.CUevent(5)
    assert ctypes.c_void_p.from_address(stream.getPtr()).value == 5
    foreign = ctypes.c_uint64(7)
    view = driver.CUdeviceptr(_ptr=ctypes.addressof(foreign))
    foreign.value = 2**64 - 1
    assert int(view) == 2**64 - 1
    assert driver.CUstream(peer.CUstream(5)) == driver.CUstream(ctypes.c_void_p(5)) == stream


def test_floats_are_truncated_where_c_takes_an_integer():
    grid, location = runtime.dim3(), driver.CUmemLocation()
    grid.x, grid.y, location.id = (1000 + 255) / 256, numpy.float32(2.9), -2.7
    assert (grid.x, grid.y, location.id, int(driver.CUdeviceptr(6.5))) == (4, 2, -2, 6)


def test_the_runtimes_handles_have_classes_of_their_own():
    stream = runtime.cudaStream_t(5)
    assert len({runtime.cudaStream_t, driver.CUstream}) == 2
    assert isinstance(stream, driver.CUstream) and isinstance(driver.CUstream(5), type(stream))
    assert not isinstance(driver.CUevent(5), runtime.cudaStream_t)
    assert stream == driver.CUstream(5) == stream != runtime.cudaEvent_t(5)
    assert stream.__cuda_stream__() == driver.CUstream(5).__cuda_stream__() == (0, 5)
    assert not hasattr(driver.CUevent, "__cuda_stream__")
    assert type(runtime.cudaEventRecordNodeParams().event) is runtime.cudaEvent_t

    class Named(runtime.cudaStream_t):
        pass

    assert Named(5) == stream and not isinstance(stream, Named)


def test_members_are_live_views_that_keep_their_struct():
    properties = driver.CUmemAllocationProp()
    assert bytes(properties) == bytes(driver.sizeof(driver.CUmemAllocationProp))
    location = properties.location
    location.id = 3
    assert (
        properties.location.id
        == driver.CUmemAllocationProp(_ptr=properties.getPtr()).location.id
        == 3
    )
    del properties
    others = [driver.CUmemAllocationProp() for _ in range(100)]
    assert (location.id, others[0].location.id) == (3, 0)
    assert driver.CUtensorMap().getPtr() % 64 == 0
    assert runtime.cudaKernelNodeParams().gridDim.z == runtime.dim3().x == 1


def test_a_struct_keeps_what_it_points_to_and_so_does_its_copy():
    pixels = numpy.zeros(4)
    alive = weakref.ref(pixels)
    node = driver.CUDA_MEMCPY_NODE_PARAMS()
    original = driver.CUDA_MEMCPY3D()
    original.srcHost = pixels
    node.copyParams = original
    del pixels, original
    gc.collect()
    assert node.copyParams.srcHost == alive().ctypes.data
    node.copyParams.srcHost = None
    assert alive() is None


def test_a_struct_keeps_its_callback():
    callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(print)
    alive = weakref.ref(callback)
    node = driver.CUDA_HOST_NODE_PARAMS()
    node.fn = callback
    del callback
    gc.collect()
    assert int(node.fn) == ctypes.cast(alive(), ctypes.c_void_p).value


def test_lists_in_structs():
    configuration, attribute = driver.CUlaunchConfig(), driver.CUlaunchAttribute()
    attribute.value.clusterDim.y = 2
    configuration.attrs = [driver.CUlaunchAttribute(), attribute]
    configuration.numAttrs = 99
    first, second = configuration.attrs
    first.value.priority = 4
    assert configuration.attrs[0].value.priority == 4
    configuration.attrs = []
    assert (configuration.attrs, second.value.clusterDim.y) == ([], 2)


def test_an_output_list_reads_as_nulls_before_the_call():
    for node in driver.CUgraphNodeParams(), runtime.cudaGraphNodeParams():
        node.conditional.size = 2
        assert list(map(int, node.conditional.phGraph_out)) == [0, 0]


def test_characters_from_a_list():
    properties = runtime.cudaDeviceProp()
    properties.name, properties.luid = [65, 66, *[0] * 254], (-1, 255, *range(6))
    assert (properties.name, properties.luid) == (b"AB", b"\xff\xff\0\1\2\3\4\5")


def test_a_list_in_nvml_sets_its_count():
    modes = nvml.NvlinkSupportedBwModes_v1()
    modes.bw_modes = [4, 5]
    assert (modes.total_bw_modes, modes.bw_modes) == (2, [4, 5])
    assert numpy.asarray(pickle.loads(pickle.dumps(modes.bw_modes))).dtype == "u1"


def test_cufiles_histograms_are_views_in_numpy_or_else_lists():
    statistics = cufile.StatsLevel3()
    statistics.detailed.read_size_kb_hist[3] = 7
    assert statistics.detailed.read_size_kb_hist.sum() == 7
    data = numpy.zeros((), cufile.op_counter_dtype)
    cufile.OpCounter.from_data(data).ok = 2
    assert data["ok"] == 2
    run("""
        import sys
        sys.modules["numpy"] = None
        from softcu.bindings import cufile
        assert cufile.StatsLevel2().read_size_kb_hist == [0] * 32
        """)


def test_arrays_of_structs():
    values = nvml.FieldValue(3)
    values.field_id = [4, 5, 6]
    values[-1].scope_id = 7
    values[0] = values[2]
    assert (len(values), values.field_id.tolist(), values[0].scope_id) == (3, [6, 5, 6], 7)
    assert values[1:].ptr == values.ptr + nvml.field_value_dtype.itemsize
    data = numpy.zeros(2, cufile.descr_dtype)
    description = cufile.Descr.from_data(data)[1]
    description.type, description.handle.fd = cufile.FileHandleType.OPAQUE_FD, 9
    assert (data["type"].tolist(), data["handle"]["fd"].tolist()) == ([0, 1], [0, 9])
    assert cufile.Descr.from_ptr(description.ptr) == description


def test_exceptions_can_be_pickled():
    error = pickle.loads(pickle.dumps(cufile.cuFileError(5011, 100)))
    assert (type(error), error.status, error.cuda_error) == (cufile.cuFileError, 5011, 100)
