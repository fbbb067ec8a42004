"""The runtime's calls, above all those that differ between CUDA 12 and 13."""

import ctypes as c
import os
from pathlib import Path

import numpy
from common import bindings, ok, show
from device import driver, kernels, read

(r,) = bindings("runtime")
Kind = r.cudaMemcpyKind
if "RUNTIME" in os.environ:
    assert ok(r.cudaRuntimeGetVersion()) == int(os.environ["RUNTIME"])

show("device", r.cudaGetDeviceCount(), r.cudaSetDevice(0), r.cudaGetDevice())
properties = ok(r.cudaGetDeviceProperties(0))
show("properties", properties.name, properties.multiProcessorCount, properties.l2CacheSize)
show("more", properties.maxGridSize, properties.uuid.bytes, properties.totalGlobalMem)
show("attribute", r.cudaDeviceGetAttribute(r.cudaDeviceAttr.cudaDevAttrWarpSize, 0))
show("error", r.cudaSetDevice(99), r.cudaGetLastError(), r.cudaGetLastError())
show("bus", r.cudaDeviceGetPCIBusId(20, 0), r.cudaGetErrorString(r.cudaError_t(2)))

stream, event = ok(r.cudaStreamCreate()), ok(r.cudaEventCreate())
pointer = ok(r.cudaMalloc(4096))
host = numpy.arange(8, dtype="i4")
ok(r.cudaMemcpyAsync(pointer, host, 32, Kind.cudaMemcpyHostToDevice, stream))
ok(r.cudaEventRecord(event, stream))
show("waited", r.cudaEventSynchronize(event), read(pointer, 3), driver.cuStreamQuery(stream))
found = ok(r.cudaPointerGetAttributes(pointer))
show("pointer", found.type, found.device, found.devicePointer == pointer)

location = r.cudaMemLocation()
location.type = r.cudaMemLocationType.cudaMemLocationTypeDevice
managed = ok(r.cudaMallocManaged(4096, r.cudaMemAttachGlobal))
ok(r.cudaMemAdvise(managed, 4096, r.cudaMemoryAdvise.cudaMemAdviseSetPreferredLocation, location))
ok(r.cudaMemPrefetchAsync(managed, 4096, location, 0, stream))
show("advised", r.cudaMemRangeGetAttribute(4, r.cudaMemRangeAttribute(2), managed, 4096))

pool = ok(r.cudaDeviceGetDefaultMemPool(0))
key = r.cudaMemPoolAttr.cudaMemPoolAttrReleaseThreshold
ok(r.cudaMemPoolSetAttribute(pool, key, driver.cuuint64_t(2**33)))
show("pool", int(ok(r.cudaMemPoolGetAttribute(pool, key))), r.cudaMemPoolGetAccess(pool, location))
show("async", r.cudaFreeAsync(ok(r.cudaMallocAsync(64, stream)), stream))

extent = r.make_cudaExtent(16, 2, 2)
pitched = ok(r.cudaMalloc3D(extent))
show("3D", pitched.pitch, r.cudaMemset3D(pitched, 1, extent), read(pitched.ptr, 1))

graph = ok(r.cudaGraphCreate(0))
clear = r.cudaMemsetParams()
clear.dst, clear.value, clear.elementSize, clear.width, clear.height = pointer, 5, 4, 2, 1
first = ok(r.cudaGraphAddMemsetNode(graph, None, 0, clear))
second = ok(r.cudaGraphAddEmptyNode(graph, None, 0))
ok(r.cudaGraphAddDependencies(graph, [first], [second], None, 1))
show("edges", r.cudaGraphGetEdges(graph, 1), r.cudaGraphNodeGetDependencies(second, 1))
ok(r.cudaGraphLaunch(ok(r.cudaGraphInstantiate(graph, 0)), stream))
assert read(pointer, 3) == [5, 5, 2]
ok(r.cudaStreamBeginCapture(stream, r.cudaStreamCaptureMode(0)))
ok(r.cudaMemsetAsync(pointer, 0, 4, stream))
status, _, *rest = ok(r.cudaStreamGetCaptureInfo(stream))
show("capture", status, rest, r.cudaStreamEndCapture(stream))

channel = ok(
    r.cudaCreateChannelDesc(32, 0, 0, 0, r.cudaChannelFormatKind.cudaChannelFormatKindFloat)
)
texels = ok(r.cudaMallocArray(channel, 4, 2, 0))
pixels = numpy.arange(8, dtype="f4")
ok(r.cudaMemcpy2DToArray(texels, 0, 0, pixels, 16, 16, 2, Kind.cudaMemcpyHostToDevice))
resource = r.cudaResourceDesc()
resource.res.array.array = texels
texture = ok(r.cudaCreateTextureObject(resource, r.cudaTextureDesc(), None))
saved = Path(os.environ.get("KERNELS", ""))
image = saved.read_bytes() if saved.is_file() else kernels()
if "KERNELS" in os.environ:
    saved.write_bytes(image)
library = ok(r.cudaLibraryLoadData(image, None, None, 0, None, None, 0))
sample = ok(r.cudaLibraryGetKernel(library, b"sample"))
parameters = (pointer, texture), (c.c_void_p, None)
ok(driver.cuLaunchKernel(int(sample), 1, 1, 1, 4, 1, 1, 0, stream, parameters, 0))
assert read(pointer, 4, "f") == [4, 5, 6, 7]
show("texture", ok(r.cudaGetTextureObjectResourceDesc(texture)).resType, r.cudaFree(pointer))
