"""How arguments reach C and results come back. Fake libraries show what real ones cannot."""

import pytest
from support import run

PRELUDE = """
        import ctypes as c, gc, struct, threading
        import pytest, softcu
        from softcu.bindings import cufile, driver as d, nvml
        def exported(name, ctype):
            return ctype.from_address(softcu.load("driver").symbol(name))
"""


@pytest.fixture
def check(fakes):
    return lambda code, **variables: run(PRELUDE + code, **fakes, **variables)


def test_statuses_and_outputs(check):
    check("""
        get = d.cuDeviceGetAttribute
        assert get(16, d.CUdevice(2)) == get(dev=2, attrib=16) == (d.CUresult.CUDA_SUCCESS, 2016)
        assert get(1, 9) == (101, None) and get(1, 9)[0] is d.CUresult.CUDA_ERROR_INVALID_DEVICE
        assert repr(get(1, 8)) == "(<CUresult.UNKNOWN: 77777>, None)"
        assert get(1, -2)[1] == -1999
        assert d.cuGraphGetNodes(0) == (0, [], 3)
        assert d.cuGraphGetNodes(0, 2) == (0, [d.CUgraphNode(10), d.CUgraphNode(11)], 2)
        handle = d.CUipcMemHandle()
        handle.reserved = bytes([7, *[0] * 62, 8])
        assert int(d.cuIpcOpenMemHandle(handle, 1)[1]) == 1_008_007
        assert d.cuTexRefSetMipmapLevelClamp(0, 0.5, 2) == (0,)
        """)


def test_a_result_that_is_kept_never_changes(check):
    check("""
        whole = d.cuMemAlloc(1)
        part = d.cuMemAlloc(1)[1]
        d.cuMemAlloc(1)
        last = int(d.cuMemAlloc(1)[1])
        assert [int(whole[1]), int(part), last] == [0xF << 60, (0xF << 60) + 1, (0xF << 60) + 3]
        """)


def test_kernel_parameters(check):
    check("""
        import numpy
        class Pair(c.Structure):
            _fields_ = ("a", c.c_int), ("b", c.c_int)

        def launch(parameters, layout):
            sizes = (c.c_size_t * (len(layout) + 1))(*map(struct.calcsize, layout))
            status = d.cuLaunchKernel(c.addressof(sizes), 1, 2, 3, 4, 5, 6, 7, 8, parameters, 9)
            launched = exported("launched", c.c_char * 4096)
            seen = struct.unpack_from("=9Q" + "".join(layout), launched)
            assert status == (0,) and seen[:9] == tuple(range(1, 10))
            return seen[9:]

        values = -1, 65535, -2**31, 2**64 - 1, 0.5, 0.25, True, 2**63
        types = c.c_byte, c.c_ushort, c.c_int, c.c_size_t
        types += c.c_float, c.c_double, c.c_bool, c.c_void_p
        assert launch((values, types), "bHiQfd?Q") == values
        values = d.CUdeviceptr(5), c.c_short(6), Pair(7, 8), d.CUresult(2), numpy.float32(1.5)
        assert launch((values, [None] * 5), ["Q", "h", "2i", "i", "f"]) == (5, 6, 7, 8, 2, 1.5)
        values = d.CUdeviceptr(5), None, c.c_int(3), numpy.int64(4), 2, Pair(7, 8)
        types = c.c_void_p, c.c_void_p, c.c_int, c.c_int, c.c_float, Pair
        assert launch((values, types), [*"QQiif", "2i"]) == (5, 0, 3, 4, 2.0, 7, 8)
        assert launch((tuple(range(300)), (c.c_int,) * 300), "i" * 300) == tuple(range(300))
        values = b"B", "C", 65, -1, 5, c.c_float(1.5), c.c_size_t(3), 2.9
        types = c.c_char, c.c_wchar, c.c_char, c.c_uint, c.c_bool, c.c_double, c.c_void_p, c.c_int
        assert launch((values, types), "cIcI?dQi") == (b"B", 67, b"A", 2**32 - 1, True, 1.5, 3, 2)
        number = c.c_int(11)
        pointers = numpy.array([c.addressof(number)], "u8")
        for form in pointers, pointers.ctypes.data, numpy.uint64(pointers.ctypes.data):
            assert launch(form, "i") == (11,)
        assert launch(None, "") == launch(0, "") == launch(((), ()), "") == ()

        node = d.CUDA_KERNEL_NODE_PARAMS()
        node.kernelParams = (12, Pair(13, 14)), (c.c_int, None)
        gc.collect()
        assert launch(node.kernelParams, ["i", "2i"]) == (12, 13, 14)
        """)


def test_other_threads_run_during_a_call(check):
    check("""
        def release():
            while d.cuCtxResetPersistingL2Cache() != (0,):
                pass
        threading.Thread(target=release, daemon=True).start()
        assert d.cuCtxSynchronize() == (0,)
        """)


def test_only_calls_that_cannot_wait_keep_the_gil(check):
    check("""
        check_gil = c.cast(c.pythonapi.PyGILState_Check, c.c_void_p)
        exported("holds_gil", c.c_void_p).value = check_gil.value
        assert int(d.cuCtxGetDevice()[1]) == 1 and int(d.cuDeviceGet(0)[1]) == 0
        for name, holds in ("WARP_SIZE", 1), ("CLOCK_RATE", 0):
            attribute = d.CUdevice_attribute[f"CU_DEVICE_ATTRIBUTE_{name}"]
            assert d.cuDeviceGetAttribute(attribute, 7) == (0, holds)
        assert d.cuDeviceGetAttribute(-1, 7) == d.cuDeviceGetAttribute(9999, 7) == (0, 0)
        """)


def test_threads_that_race_for_a_name_get_one_class(check):
    check("""
        import sys
        sys.setswitchinterval(1e-6)
        names = [name for name in dir(d) if name.startswith("CU")]
        seen = []
        threads = [
            threading.Thread(target=lambda: seen.append([getattr(d, name) for name in names]))
            for _ in range(4)
        ]
        [thread.start() for thread in threads]
        [thread.join() for thread in threads]
        assert len(seen) == 4 and all(one == seen[0] for one in seen)
        """)


@pytest.mark.parametrize(
    ("own", "peers", "suffix"),
    [("", "", ""), ("1", "", "_ptsz"), ("", "1", "_ptsz"), ("", "0", ""), ("off", "1", "")],
)
def test_per_thread_default_stream(check, own, peers, suffix):
    check(
        f"""
        d.cuStreamQuery(0)
        assert exported("last_call", c.c_char_p).value == b"cuStreamQuery{suffix}"
        """,
        SOFTCU_PER_THREAD_DEFAULT_STREAM=own,
        CUDA_PYTHON_CUDA_PER_THREAD_DEFAULT_STREAM=peers,
    )


def test_symbols_of_cuda_13_and_older_drivers(check):
    check("""
        for call, symbol in (
            (lambda: d.cuCtxCreate(None, 0, 0), b"cuCtxCreate_v2"),
            (lambda: d.cuGraphInstantiate(0, 0), b"cuGraphInstantiateWithFlags"),
            (lambda: d.cuEventElapsedTime(0, 0), b"cuEventElapsedTime"),
        ):
            call()
            assert exported("last_call", c.c_char_p).value == symbol
        with pytest.raises(softcu.Error, match="(?s)cuStreamGetDevice is not.*update the driver"):
            d.cuStreamGetDevice(0)
        with pytest.raises(nvml.FunctionNotFoundError):
            nvml.device_get_gpu_uptime_v1(0)
        """)


def test_buffers(check):
    check("""
        source = c.create_string_buffer(b"abcd")
        for target in bytearray(4), b" " * int("4"), memoryview(bytearray(8))[4:]:
            d.cuMemcpyDtoH(target, c.addressof(source), 4)
            assert bytes(target) == b"abcd"
        d.cuMemcpyDtoH(b" ", c.addressof(source), 1)
        assert bytes([32])[0] == 32, "the interpreter's shared one-byte object was overwritten"

        log = bytearray(8)
        options = [d.CUjit_option[f"CU_JIT_INFO_LOG_BUFFER{end}"] for end in ("", "_SIZE_BYTES")]
        link = d.cuLinkCreate(2, options, [log, 8])[1]
        with pytest.raises(BufferError):
            log.clear()
        d.cuLinkComplete(link)
        assert log.startswith(b"linked")
        d.cuLinkDestroy(link)
        log.clear()
        """)


def test_nvml(check):
    check("""
        assert nvml.device_get_name(1) == "Fake GPU"
        assert nvml.device_get_temperature_v(1, sensorType=1) == 41
        with pytest.raises(nvml.NotSupportedError, match="^Not Supported$") as caught:
            nvml.device_get_fan_speed(1)
        assert isinstance(caught.value, nvml.NvmlError) and caught.value.status == 3
        processes = nvml.device_get_compute_running_processes_v3(1)
        assert processes.pid.tolist() == [process.pid for process in processes] == [100, 101, 102]
        assert nvml.device_get_running_process_detail_list(1, 5).proc_array[1].pid == 205
        assert nvml.device_get_accounting_pids(1) == []
        mask = nvml.device_get_cpu_affinity(1, 2)
        assert mask == mask.tolist() == memoryview(mask).tolist() == [0, 0]
        assert memoryview(mask).itemsize == 8
        assert len(nvml.device_get_graphics_running_processes_v3(1)) == 0
        """)


@pytest.mark.parametrize("version", [1150, 1190])
def test_cufile(check, version):
    check(
        """
        data = bytearray(4)
        assert cufile.read(1, data, 2, 0, 1) == 2 and data == b"\\0xx\\0"
        for call, message in (
            (cufile.driver_open, r"CUDA_DRIVER_ERROR \\(5011\\).*CUDA_ERROR_NO_DEVICE"),
            (lambda: cufile.read(2, data, 1, 0, 0), "Is a directory"),
            (lambda: cufile.read(3, data, 1, 0, 0), "HANDLE_NOT_REGISTERED"),
        ):
            with pytest.raises(cufile.cuFileError, match=message):
                call()
        stats = cufile.StatsLevel2()
        cufile.get_stats_l2(stats.ptr)
        assert (stats.basic.read_ops.ok, stats.read_size_kb_hist[0]) == (1, 2)
        sizes, counts = (c.c_size_t * 2)(), (c.c_size_t * 2)()
        cufile.get_parameter_posix_pool_slab_array(c.addressof(sizes), counts, 2)
        assert (sizes[1], counts[1]) == (4, 5)
        """,
        FAKE_CUFILE_VERSION=version,
    )
