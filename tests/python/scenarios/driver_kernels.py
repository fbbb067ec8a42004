"""Modules, libraries, launches in every form, graphs and textures."""

import ctypes as c
import struct

import numpy
from common import ok, show
from device import context, kernels, read
from device import driver as d


class Pair(c.Structure):
    _fields_ = (("low", c.c_int), ("high", c.c_double))


cubin, ptx = kernels(), kernels("PTX")
module = ok(d.cuModuleLoadData(cubin))
fill, bump, total, sample = (
    ok(d.cuModuleGetFunction(module, name)) for name in (b"fill", b"bump", b"sum", b"sample")
)
counter, size = ok(d.cuModuleGetGlobal(module, b"counter"))
show("module", size, d.cuModuleGetFunction(module, b"absent"), d.cuFuncGetName(fill))
show("functions", d.cuModuleEnumerateFunctions(ok(d.cuModuleGetFunctionCount(module)), module))
show(
    "function",
    d.cuFuncGetAttribute(d.CUfunction_attribute(0), fill),
    d.cuFuncGetParamInfo(total, 8),
)
show("occupancy", d.cuOccupancyMaxPotentialBlockSize(fill, None, 0, 0))

J = d.CUjit_option
log = bytearray(512)
options = [J.CU_JIT_ERROR_LOG_BUFFER, J.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]
show("bad PTX", d.cuModuleLoadDataEx(b".version 8.0\nnonsense", 2, options, [log, 512]), log[:12])
log = bytearray(512)
link = ok(d.cuLinkCreate(2, options, [log, 512]))
ok(d.cuLinkAddData(link, d.CUjitInputType.CU_JIT_INPUT_PTX, ptx, len(ptx), b"k", 0, None, None))
image, size = ok(d.cuLinkComplete(link))
show("linked", c.string_at(image, 4), size, d.cuModuleLoadData(image), d.cuLinkDestroy(link))
library = ok(d.cuLibraryLoadData(cubin, None, None, 0, [], [], 0))
kernel = ok(d.cuLibraryGetKernel(library, b"fill"))
show("library", d.cuLibraryGetKernelCount(library), d.cuKernelGetName(kernel))

out = ok(d.cuMemAlloc(256))
stream = ok(d.cuStreamCreate(0))


def launch(function, parameters, extra=0, threads=2):
    ok(d.cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, stream, parameters, extra))


for nothing in None, 0, ((), ()):
    launch(bump, nothing, threads=1)
assert read(counter, 1) == [10]

address, number = numpy.array([int(out)], "u8"), numpy.array([30], "i4")
pointers = numpy.array([address.ctypes.data, number.ctypes.data], "u8")
for expected, parameters in (
    (10, ((int(out), 10), (c.c_void_p, c.c_int))),
    (11, ((out, 11), (None, c.c_int))),
    (2, ((out, d.CUresult(2)), (None, None))),
    (30, pointers),
    (30, pointers.ctypes.data),
    (30, (c.c_void_p * 2)(*pointers.tolist())),
):
    ok(d.cuMemsetD32(out, 0, 2))
    launch(fill, parameters)
    assert read(out, 2) == [expected, expected + 1], parameters

packed = c.create_string_buffer(struct.pack("Pi", int(out), 40))
length = c.c_size_t(12)
extra = (c.c_void_p * 5)(1, c.addressof(packed), 2, c.addressof(length), d.CU_LAUNCH_PARAM_END)
launch(fill, None, c.addressof(extra))
assert read(out, 1) == [40]
launch(kernel, ((out, 50), (None, c.c_int)))
assert read(out, 1) == [50]

types = (c.c_void_p, c.c_byte, c.c_ushort, c.c_int, c.c_longlong, c.c_float, c.c_double, c.c_bool)
values = (int(out), -1, 60000, -300, 2**40, 0.5, 0.25, True)
launch(total, ((*values, Pair(7, 0.125), 9), (*types, None, c.c_int)), threads=1)
assert read(out, 1, "d") == [sum(values[1:]) + 7.125 + 9]

configuration = d.CUlaunchConfig()
configuration.gridDimX = configuration.gridDimY = configuration.gridDimZ = 1
configuration.blockDimX = configuration.blockDimY = configuration.blockDimZ = 1
configuration.hStream = stream
priority = d.CUlaunchAttribute()
priority.id = d.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_PRIORITY
priority.value.priority = -1
configuration.attrs, configuration.numAttrs = [priority], 1
ok(d.cuLaunchKernelEx(configuration, fill, ((out, 60), (None, c.c_int)), 0))
show("extended", read(out, 1), configuration.attrs[0].value.priority)
ok(d.cuLaunchCooperativeKernel(fill, 1, 1, 1, 1, 1, 1, 0, stream, ((out, 70), (None, c.c_int))))
show("cooperative", read(out, 1))

graph = ok(d.cuGraphCreate(0))
clear = d.CUDA_MEMSET_NODE_PARAMS()
clear.dst, clear.value, clear.elementSize, clear.width, clear.height = out, 5, 4, 4, 1
first = ok(d.cuGraphAddMemsetNode(graph, None, 0, clear, context))
node = d.CUDA_KERNEL_NODE_PARAMS()
node.func, node.kernelParams = fill, ((out, 80), (None, c.c_int))
node.gridDimX = node.gridDimY = node.gridDimZ = node.blockDimY = node.blockDimZ = 1
node.blockDimX = 2
second = ok(d.cuGraphAddKernelNode(graph, [first], 1, node))
last = ok(d.cuGraphAddEmptyNode(graph, [], 0))
ok(d.cuGraphAddDependencies(graph, [second], [last], None, 1))
show("nodes", d.cuGraphGetNodes(graph), d.cuGraphGetNodes(graph, 4), d.cuGraphGetEdges(graph, 2))
show("root", ok(d.cuGraphGetRootNodes(graph, 1))[0] == [first], d.cuGraphNodeGetType(second))
executable = ok(d.cuGraphInstantiate(graph, 0))
ok(d.cuGraphLaunch(executable, stream))
assert read(out, 4) == [80, 81, 5, 5]
show("node", ok(d.cuGraphKernelNodeGetParams(second)).blockDimX)
show("update", ok(d.cuGraphExecUpdate(executable, graph)).result)

branch = d.CUgraphNodeParams()
branch.type = d.CUgraphNodeType.CU_GRAPH_NODE_TYPE_CONDITIONAL
branch.conditional.handle = ok(d.cuGraphConditionalHandleCreate(graph, context, 1, 1))
branch.conditional.size, branch.conditional.ctx = 1, context
show("branch", d.cuGraphAddNode(graph, [last], None, 1, branch), branch.conditional.phGraph_out)

ok(d.cuStreamBeginCapture(stream, d.CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_GLOBAL))
launch(fill, ((out, 90), (None, c.c_int)))
show("capturing", d.cuStreamGetCaptureInfo(stream))
ok(d.cuGraphLaunch(ok(d.cuGraphInstantiate(ok(d.cuStreamEndCapture(stream)), 0)), stream))
assert read(out, 1) == [90]

shape = d.CUDA_ARRAY_DESCRIPTOR()
shape.Width, shape.Height, shape.NumChannels = 4, 2, 1
shape.Format = d.CUarray_format.CU_AD_FORMAT_FLOAT
texels = ok(d.cuArrayCreate(shape))
copy = d.CUDA_MEMCPY2D()
pixels = numpy.arange(8, dtype="f4")
copy.srcMemoryType, copy.srcHost, copy.srcPitch = d.CUmemorytype.CU_MEMORYTYPE_HOST, pixels, 16
copy.dstMemoryType, copy.dstArray = d.CUmemorytype.CU_MEMORYTYPE_ARRAY, texels
copy.WidthInBytes, copy.Height = 16, 2
ok(d.cuMemcpy2D(copy))
resource, sampling = d.CUDA_RESOURCE_DESC(), d.CUDA_TEXTURE_DESC()
resource.res.array.hArray = texels
sampling.addressMode = [d.CUaddress_mode.CU_TR_ADDRESS_MODE_CLAMP] * 3
texture = ok(d.cuTexObjectCreate(resource, sampling, None))
launch(sample, ((out, texture), (None, None)), threads=5)
assert read(out, 5, "f") == [4, 5, 6, 7, 7]
show("texture", ok(d.cuTexObjectGetTextureDesc(texture)).addressMode, d.cuTexObjectDestroy(texture))

wide, narrow = ([make(n) for n in (16, 4)] for make in (d.cuuint64_t, d.cuuint32_t))
tiles = d.cuTensorMapEncodeTiled(
    *(d.CUtensorMapDataType(0), 2, int(out), wide, wide[:1], narrow, [d.cuuint32_t(1)] * 2),
    *(d.CUtensorMapInterleave(0), d.CUtensorMapSwizzle(0), d.CUtensorMapL2promotion(0)),
    d.CUtensorMapFloatOOBfill(0),
)
show("tensor map", tiles)
