"""Contexts, attributes, streams, events, memory, pools and virtual memory."""

import ctypes
import os

import numpy
from common import ok, show
from device import attribute, context, device, read
from device import driver as d

show("device", d.cuDeviceGetCount(), d.cuDeviceGetName(64, device), d.cuDeviceTotalMem(device))
show("identity", ok(d.cuDeviceGetUuid(device)).bytes, d.cuDeviceGetPCIBusId(20, device))
show(
    "attributes", attribute("WARP_SIZE"), attribute("MULTIPROCESSOR_COUNT"), d.cuDriverGetVersion()
)
show(
    "errors", d.cuDeviceGet(99), d.cuGetErrorName(d.CUresult(2)), d.cuGetErrorString(d.CUresult(2))
)

other = ok(d.cuCtxCreate(None, 0, device))
show("current", ok(d.cuCtxGetCurrent()) == other, int(ok(d.cuCtxGetDevice())), d.cuCtxGetFlags())
show("limit", d.cuCtxGetLimit(d.CUlimit.CU_LIMIT_STACK_SIZE), d.cuCtxGetCacheConfig())
show("popped", ok(d.cuCtxPopCurrent()) == other, d.cuCtxDestroy(other))
show("primary", ok(d.cuCtxGetCurrent()) == context, d.cuDevicePrimaryCtxGetState(device))
resource = ok(d.cuDeviceGetDevResource(device, d.CUdevResourceType.CU_DEV_RESOURCE_TYPE_SM))
groups, count, rest = ok(d.cuDevSmResourceSplitByCount(2, resource, 0, 16))
show("split", [group.sm.smCount for group in groups], count, rest.sm.smCount)
show("descriptor", d.cuDevResourceGenerateDesc(groups, 2))

stream = ok(d.cuStreamCreateWithPriority(d.CUstream_flags.CU_STREAM_NON_BLOCKING, -1))
show(
    "stream",
    d.cuStreamGetPriority(stream),
    d.cuStreamGetFlags(stream),
    d.cuStreamQuery(int(stream)),
)
value = d.CUstreamAttrValue()
value.syncPolicy = d.CUsynchronizationPolicy.CU_SYNC_POLICY_YIELD
key = d.CUstreamAttrID.CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY
ok(d.cuStreamSetAttribute(stream, key, value))
show("policy", ok(d.cuStreamGetAttribute(stream, key)).syncPolicy)

start, end = ok(d.cuEventCreate(0)), ok(d.cuEventCreate(0))
pointer = ok(d.cuMemAlloc(4096))
calls = []
callback = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(calls.append)
ok(d.cuEventRecord(start, stream))
ok(d.cuMemsetD32Async(pointer, 9, 1024, stream))
ok(d.cuLaunchHostFunc(stream, d.CUhostFn(ctypes.cast(callback, ctypes.c_void_p).value), 42))
ok(d.cuEventRecord(end, stream))
ok(d.cuEventSynchronize(end))
show("events", 0 < ok(d.cuEventElapsedTime(start, end)) < 1e4, d.cuEventQuery(end), calls)
show("set", read(pointer, 2), d.cuEventDestroy(start))

host = numpy.arange(16, dtype="i4")
ok(d.cuMemcpyHtoD(pointer, host, host.nbytes))
ok(d.cuMemcpyDtoD(int(pointer) + 64, pointer, 64))
show("copied", read(int(pointer) + 64, 4))
copy = d.CUDA_MEMCPY2D()
block = numpy.zeros(4, "i4")
copy.srcMemoryType, copy.srcDevice, copy.srcPitch = d.CUmemorytype.CU_MEMORYTYPE_DEVICE, pointer, 16
copy.dstMemoryType, copy.dstHost, copy.dstPitch = d.CUmemorytype.CU_MEMORYTYPE_HOST, block, 8
copy.srcXInBytes, copy.WidthInBytes, copy.Height = 4, 8, 2
show("2D", d.cuMemcpy2D(copy), block.tolist())
order = d.CUmemcpyAttributes()
order.srcAccessOrder = d.CUmemcpySrcAccessOrder.CU_MEMCPY_SRC_ACCESS_ORDER_STREAM
targets = [d.CUdeviceptr(int(pointer) + offset) for offset in (128, 132)]
sources = [d.CUdeviceptr(int(pointer) + offset) for offset in (20, 8)]
ok(d.cuMemcpyBatchAsync(targets, sources, [4, 4], 2, [order], [0], 1, stream))
show("batch", read(targets[0], 2))
pinned = ok(d.cuMemHostAlloc(64, d.CU_MEMHOSTALLOC_DEVICEMAP))
show("pinned", type(pinned), d.cuMemHostGetFlags(pinned), d.cuMemFreeHost(pinned))
show(
    "range",
    d.cuMemGetAddressRange(int(pointer) + 8),
    type(ok(d.cuIpcGetMemHandle(pointer))).__name__,
)

A = d.CUpointer_attribute
for name in (
    *("CONTEXT", "MEMORY_TYPE", "DEVICE_POINTER", "HOST_POINTER", "SYNC_MEMOPS", "IS_MANAGED"),
    *("DEVICE_ORDINAL", "RANGE_START_ADDR", "RANGE_SIZE", "MAPPED", "MEMPOOL_HANDLE"),
    *("IS_LEGACY_CUDA_IPC_CAPABLE", "ALLOWED_HANDLE_TYPES", "ACCESS_FLAGS"),
):
    show(name, d.cuPointerGetAttribute(getattr(A, f"CU_POINTER_ATTRIBUTE_{name}"), pointer))
ok(d.cuPointerSetAttribute(True, A.CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, pointer))
keys = [A.CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, A.CU_POINTER_ATTRIBUTE_RANGE_SIZE, A(1)]
show("several", d.cuPointerGetAttributes(3, keys, pointer))

location = d.CUmemLocation()
location.type = d.CUmemLocationType.CU_MEM_LOCATION_TYPE_DEVICE
managed = ok(d.cuMemAllocManaged(4096, d.CUmemAttach_flags.CU_MEM_ATTACH_GLOBAL))
ok(d.cuMemAdvise(managed, 4096, d.CUmem_advise.CU_MEM_ADVISE_SET_ACCESSED_BY, location))
R = d.CUmem_range_attribute
show("accessed", d.cuMemRangeGetAttribute(12, R.CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, managed, 4096))
show("ranges", d.cuMemRangeGetAttributes([4, 8], [R(2), R(3)], 2, managed, 4096))

properties = d.CUmemPoolProps()
properties.allocType = d.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED
properties.location = location
pool = ok(d.cuMemPoolCreate(properties))
P = d.CUmemPool_attribute
ok(d.cuMemPoolSetAttribute(pool, P.CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, d.cuuint64_t(2**40)))
ok(d.cuMemPoolSetAttribute(pool, P.CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, 0))
pooled = ok(d.cuMemAllocFromPoolAsync(1024, pool, stream))
for key in map(P, range(1, 9)):
    result = d.cuMemPoolGetAttribute(pool, key)
    show("pool", key, result, int(result[1]))
show("access", d.cuMemPoolGetAccess(pool, location), d.cuMemFreeAsync(pooled, stream))

wish = d.CUmemAllocationProp()
wish.type = d.CUmemAllocationType.CU_MEM_ALLOCATION_TYPE_PINNED
wish.location.type = location.type
wish.requestedHandleTypes = d.CUmemAllocationHandleType.CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR
size = ok(d.cuMemGetAllocationGranularity(wish, d.CUmemAllocationGranularity_flags(0)))
physical = ok(d.cuMemCreate(size, wish, 0))
descriptor = ok(d.cuMemExportToShareableHandle(physical, wish.requestedHandleTypes, 0))
imported = ok(d.cuMemImportFromShareableHandle(descriptor, wish.requestedHandleTypes))
os.close(descriptor)
base = ok(d.cuMemAddressReserve(2 * size, 0, 0, 0))
ok(d.cuMemMap(base, size, 0, physical, 0))
ok(d.cuMemMap(int(base) + size, size, 0, imported, 0))
access = d.CUmemAccessDesc()
access.location = location
access.flags = d.CUmemAccess_flags.CU_MEM_ACCESS_FLAGS_PROT_READWRITE
ok(d.cuMemSetAccess(base, 2 * size, [access], 1))
ok(d.cuMemsetD32(base, 77, 4))
assert read(int(base) + size, 1) == [77]
show("virtual", size, d.cuMemGetAccess(location, base), d.cuMemUnmap(base, 2 * size))
show("coredump", [d.cuCoredumpGetAttributeGlobal(d.CUcoredumpSettings(key)) for key in (1, 3)])
