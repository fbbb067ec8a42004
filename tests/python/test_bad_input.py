"""Arguments are checked before any library is loaded, so these need none."""

import ctypes as c
import inspect
import mmap

import numpy
import pytest
import softcu
from softcu.bindings import cufile, nvml, nvrtc, nvvm
from softcu.bindings import driver as d
from softcu.bindings import runtime as r
from support import MODULES


def launch(parameters):
    return d.cuLaunchKernel(0, 1, 1, 1, 1, 1, 1, 0, 0, parameters, 0)


def having(struct, **fields):
    for name, value in fields.items():
        setattr(struct, name, value)
    return struct


def node_with_too_few_descriptions():
    node = d.CUgraphNodeParams()
    node.alloc = having(type(node.alloc)(), accessDescs=[d.CUmemAccessDesc()], accessDescCount=2)
    return node


LOG = d.CUjit_option.CU_JIT_INFO_LOG_BUFFER, d.CUjit_option.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES
COPY = {"WidthInBytes": 4, "Height": 2, "dstPitch": 8}

CASES = [
    (TypeError, "lacks the argument 'Flags'", lambda: d.cuInit()),
    (TypeError, "takes 1 arguments", lambda: d.cuInit(0, 0)),
    (TypeError, "no argument 'flags'", lambda: d.cuInit(flags=0)),
    (TypeError, "'Flags' twice", lambda: d.cuInit(0, Flags=0)),
    (ValueError, "'Flags' must be finite, not nan", lambda: d.cuInit(float("nan"))),
    (OverflowError, "'Flags' must be finite, not inf", lambda: d.cuInit(float("inf"))),
    (OverflowError, "'Flags' must be from 0", lambda: d.cuInit(-1.5)),
    (TypeError, "'Flags' must be an integer, not complex", lambda: d.cuInit(1j)),
    (TypeError, "'Flags' must be an integer, not str", lambda: d.cuInit("0")),
    (TypeError, "'Flags' must be an integer, not NoneType", lambda: d.cuInit(None)),
    (OverflowError, "'Flags' must be from 0 to 4294967295, not -1", lambda: d.cuInit(-1)),
    (OverflowError, "'Flags'", lambda: d.cuInit(2**32)),
    (OverflowError, "'bytesize'", lambda: d.cuMemAlloc(2**64)),
    (OverflowError, "'ordinal'", lambda: d.cuDeviceGet(-(2**31) - 1)),
    (OverflowError, "'bias'", lambda: d.cuTexRefSetMipmapLevelBias(0, 1e39)),
    (TypeError, "'hStream' must be CUstream", lambda: d.cuStreamQuery(d.CUmemLocation())),
    (TypeError, "'hStream' must be CUstream", lambda: d.cuStreamQuery(b"12345678")),
    (TypeError, "'pCopy' must be CUDA_MEMCPY2D", lambda: d.cuMemcpy2D(d.CUDA_MEMCPY3D())),
    (TypeError, "'pCopy' must be CUDA_MEMCPY2D", lambda: d.cuMemcpy2D(None)),
    (TypeError, "'name' must be bytes, not str", lambda: d.cuModuleGetFunction(0, "f")),
    (TypeError, "'dstHost' must be an address", lambda: d.cuMemcpyDtoH("text", 0, 1)),
    (TypeError, "'dstHost'", lambda: d.cuMemcpyDtoH(numpy.float64(1), 0, 1)),
    (ValueError, "'dstHost' has 3 bytes, but needs 4", lambda: d.cuMemcpyDtoH(bytearray(3), 0, 4)),
    (ValueError, "'srcHost' has 3 bytes", lambda: d.cuMemcpyHtoDAsync(0, b"abc", 4, 0)),
    (ValueError, "'dstHost' must be contiguous", lambda: d.cuMemcpyDtoH(numpy.ones(4)[::2], 0, 1)),
    (
        ValueError,
        "'dstHost' must be writable",
        lambda: d.cuMemcpyDtoH(mmap.mmap(-1, 8, prot=mmap.PROT_READ), 0, 1),
    ),
    (
        ValueError,
        "'dst' has 11 bytes, but needs 12",
        lambda: r.cudaMemcpy2D(bytearray(11), 8, 1, 8, 4, 2, 0),
    ),
    (ValueError, "'dst' has 11 bytes", lambda: r.cudaMemcpy2D(bytearray(11), 2**63, 1, 8, 4, 3, 0)),
    (
        ValueError,
        "'dsts', item 1, has 1 bytes",
        lambda: r.cudaMemcpyBatchAsync([8, bytearray(1)], [8, 8], [2, 2], 2, [], [], 0, 0),
    ),
    (
        ValueError,
        "dstHost has 11 bytes, but needs 12",
        lambda: d.cuMemcpy2D(having(d.CUDA_MEMCPY2D(), dstHost=bytearray(11), **COPY)),
    ),
    (
        ValueError,
        "'dependencies' has 1 items, but needs 2",
        lambda: d.cuGraphAddEmptyNode(0, [1], 2),
    ),
    (RuntimeError, "'dependencies' has 2 items", lambda: d.cuGraphAddEmptyNode(0, [1, 2], 3)),
    (
        ValueError,
        "'dsts', item 0, has 1 bytes",
        lambda: r.cudaMemcpyBatchAsync([bytearray(1)], [8], [2.0], 1, [], [], 0, 0),
    ),
    (OverflowError, "luid, item 0,", lambda: having(r.cudaDeviceProp(), luid=[256] * 8)),
    (
        ValueError,
        "bw_modes must have at most 23",
        lambda: having(nvml.NvlinkSupportedBwModes_v1(), bw_modes=[0] * 24),
    ),
    (TypeError, "item 0, must be c_char,", lambda: launch(((b"ab",), (c.c_char,)))),
    (TypeError, "item 0, must be c_void_p", lambda: launch(((b"ab",), (c.c_void_p,)))),
    (ValueError, "'dependencies' has 0 items", lambda: d.cuGraphAddEmptyNode(0, None, 1)),
    (
        TypeError,
        "'dependencies', item 1, must be CUgraphNode",
        lambda: d.cuGraphAddEmptyNode(0, [1, "2"], 2),
    ),
    (
        ValueError,
        "attrs has 0 items",
        lambda: d.cuLaunchKernelEx(having(d.CUlaunchConfig(), attrs=[], numAttrs=1), 0, 0, 0),
    ),
    (
        ValueError,
        "accessDescs has 1 items",
        lambda: d.cuGraphNodeSetParams(0, node_with_too_few_descriptions()),
    ),
    (ValueError, "'length' is negative", lambda: d.cuDeviceGetName(-1, 0)),
    (ValueError, "'numNodes' is negative or too large", lambda: d.cuGraphGetNodes(0, 2**62)),
    (ValueError, "CUpointer_attribute argument, 999", lambda: d.cuPointerGetAttribute(999, 0)),
    (
        ValueError,
        "'optionValues', item 0, has 4 bytes",
        lambda: d.cuModuleLoadDataEx(b"", 2, LOG, [bytearray(4), 5]),
    ),
    (
        ValueError,
        "'optionValues', item 0, has 4 bytes",
        lambda: d.cuLinkCreate(2, LOG, [bytearray(4), 5]),
    ),
    (ValueError, "'kernelParams' has 1 values but 0 types", lambda: launch(((1,), ()))),
    (ValueError, "'kernelParams' must be .values, types.", lambda: launch((1, 2, 3))),
    (TypeError, "'kernelParams' must be a pair", lambda: launch((1, 2))),
    (TypeError, "'kernelParams', item 0, needs a type", lambda: launch(((1,), (None,)))),
    (TypeError, "'kernelParams', item 0, has the type", lambda: launch(((1,), (int,)))),
    (TypeError, "'kernelParams', item 0, must be an integer", lambda: launch((("1",), (c.c_int,)))),
    (
        TypeError,
        "'kernelParams', item 0, must be c_int_Array_2",
        lambda: launch(((1,), (c.c_int * 2,))),
    ),
    (OverflowError, "'kernelParams', item 0,", lambda: launch(((128,), (c.c_byte,)))),
    (ValueError, "'options' has 0 items", lambda: nvrtc.nvrtcCompileProgram(0, -1, [])),
    (TypeError, "'options' must be a sequence", lambda: nvrtc.nvrtcCompileProgram(0, 1, b"-G")),
    (ValueError, "'buffer' has 1 bytes", lambda: nvvm.add_module_to_program(0, b"a", 2, "name")),
    (ValueError, "'buf_ptr_base' has 4 bytes", lambda: cufile.read(0, bytearray(4), 4, 0, 1)),
    (OverflowError, "CUmemLocation.id", lambda: having(d.CUmemLocation(), id=2**31)),
    (
        ValueError,
        "maxGridSize must have 3 items",
        lambda: having(r.cudaDeviceProp(), maxGridSize=[1]),
    ),
    (
        ValueError,
        "bus_id must have at most 31 bytes",
        lambda: having(nvml.PciInfo(), bus_id="x" * 32),
    ),
    (AttributeError, "tpye", lambda: having(d.CUmemLocation(), tpye=1)),
    (ValueError, "'size'", lambda: nvml.FieldValue(-1)),
    (
        ValueError,
        "'buffer' must hold whole structs",
        lambda: nvml.PciInfo.from_buffer(bytearray(3)),
    ),
    (ValueError, "read-only", lambda: having(nvml.Utilization.from_buffer(bytes(8)), gpu=1)),
    (
        ValueError,
        "'pci_info' must be one struct",
        lambda: nvml.device_discover_gpus(nvml.PciInfo(0)),
    ),
    (TypeError, "name must be str", lambda: softcu.find(b"nvrtc")),
    (ValueError, "cuda_major", lambda: softcu.load("nvrtc", cuda_major=-1)),
    (TypeError, "flags must be a list", lambda: softcu.jit.compile("", flags="-G")),
    (ValueError, "format", lambda: softcu.jit.compile("", format="sass")),
]


@pytest.mark.parametrize(("exception", "message", "call"), CASES, ids=[case[1] for case in CASES])
def test_rejected(exception, message, call):
    with pytest.raises(exception, match=message):
        call()


@pytest.mark.parametrize("name", MODULES)
def test_every_function_names_an_argument_of_the_wrong_type(name):
    module = __import__(f"softcu.bindings.{name}", fromlist=["*"])
    tried = 0
    for function in (getattr(module, name) for name in dir(module)):
        if inspect.isbuiltin(function) and (names := list(inspect.signature(function).parameters)):
            with pytest.raises(TypeError, match=f"argument '({'|'.join(names)})'"):
                function(*[object()] * len(names))
            tried += 1
    assert tried > 5
