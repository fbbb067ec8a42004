"""An extension that uses softcu's Cython layer as its users would."""

from libc.stdint cimport uintptr_t
from libc.string cimport memset
from softcu.bindings cimport cycufile, cydriver, cynvrtc, cyruntime

cdef extern from "<pthread.h>":
    ctypedef unsigned long pthread_t
    int pthread_create(pthread_t*, void*, void* (*)(void*) noexcept nogil, void*)
    int pthread_join(pthread_t, void**)


def compile_to_ptx(const char* source):
    cdef cynvrtc.nvrtcProgram program
    cdef size_t size
    cdef int major, minor
    with nogil:
        cynvrtc.nvrtcVersion(&major, &minor)
        cynvrtc.nvrtcCreateProgram(&program, source, "k.cu", 0, NULL, NULL)
        cynvrtc.nvrtcCompileProgram(program, 0, NULL)
        cynvrtc.nvrtcGetPTXSize(program, &size)
    ptx = bytearray(size)
    assert cynvrtc.nvrtcGetPTX(program, ptx) == cynvrtc.NVRTC_SUCCESS
    cynvrtc.nvrtcDestroyProgram(&program)
    return major, bytes(ptx)


def attribute(int device):
    cdef int value = 0
    cdef cydriver.CUresult status
    with nogil:
        status = cydriver.cuDeviceGetAttribute(&value, cydriver.CU_DEVICE_ATTRIBUTE_WARP_SIZE, device)
    return status, value


def awkward_arguments():
    """A struct by value, floats, and more arguments than there are registers."""
    cdef cydriver.CUipcMemHandle handle
    cdef cydriver.CUdeviceptr pointer
    cdef size_t[2] sizes = [4, 0]
    cdef int number = 77
    cdef void* parameter = &number
    memset(&handle, 0, sizeof(handle))
    handle.reserved[0], handle.reserved[63] = 1, 2
    cydriver.cuIpcOpenMemHandle(&pointer, handle, 3)
    cydriver.cuLaunchKernel(
        <cydriver.CUfunction><size_t*>sizes, 1, 2, 3, 4, 5, 6, 7, cydriver.CU_STREAM_PER_THREAD,
        &parameter, NULL
    )
    return pointer, cydriver.cuTexRefSetMipmapLevelClamp(NULL, 0.5, 2.0)


def create_context():
    cdef cydriver.CUcontext context
    return cydriver.cuCtxCreate(&context, NULL, 0, 0)


def stream_device():
    cdef cydriver.CUdevice device
    return cydriver.cuStreamGetDevice(NULL, &device)


cdef void* initialize(void* status) noexcept nogil:
    (<int*>status)[0] = cydriver.cuInit(0)
    return NULL


def initialize_on_a_c_thread():
    """It holds the GIL while it waits, so the call would never end if it needed the GIL."""
    cdef pthread_t thread
    cdef int status = -1
    pthread_create(&thread, NULL, initialize, &status)
    pthread_join(thread, NULL)
    return status


def runtime_version():
    cdef int version = 0
    with nogil:
        cyruntime.cudaRuntimeGetVersion(&version)
    return version


def local_runtime_version():
    cdef int version = 0
    cyruntime.getLocalRuntimeVersion(&version)
    return version


def set_device(int device):
    return cyruntime.cudaSetDevice(device)


def last_error():
    return cyruntime.cudaGetLastError()


def runtime_structs():
    cdef cyruntime.cudaPitchedPtr pitched = cyruntime.make_cudaPitchedPtr(<void*>1, 2, 3, 4)
    return (
        cyruntime.make_cudaExtent(1, 2, 3),
        cyruntime.make_cudaPos(4, 5, 6),
        (<uintptr_t>pitched.ptr, pitched.pitch, pitched.xsize, pitched.ysize),
        cyruntime.cudaCreateChannelDesc(1, 2, 3, 4, cyruntime.cudaChannelFormatKindFloat).w,
    )


def cufile_failures():
    return cycufile.cuFileDriverOpen().err, cycufile.cuFileRead(NULL, NULL, 1, 0, 0)


cdef void count(void* counter) noexcept nogil:
    (<int*>counter)[0] += 1


def run_on_the_gpu(bytes ptx):
    """The kernel `fill` writes 42. The GIL is held while the driver runs the callback."""
    cdef cydriver.CUmodule module
    cdef cydriver.CUfunction kernel
    cdef void* memory
    cdef void* parameter = &memory
    cdef int result = 0, calls = 0
    statuses = [
        cyruntime.cudaMalloc(&memory, 4),
        cydriver.cuModuleLoadData(&module, <char*>ptx),
        cydriver.cuModuleGetFunction(&kernel, module, "fill"),
        cydriver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, NULL, &parameter, NULL),
        cydriver.cuLaunchHostFunc(NULL, count, &calls),
        cydriver.cuCtxSynchronize(),
        cyruntime.cudaMemcpy(&result, memory, 4, cyruntime.cudaMemcpyDeviceToHost),
    ]
    return any(statuses), result, calls
