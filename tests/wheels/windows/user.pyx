"""An extension that uses softcu's Cython layer on Windows."""

from softcu.bindings cimport cydriver, cynvrtc, cyruntime


def nvrtc_major():
    cdef int major = 0, minor = 0
    with nogil:
        cynvrtc.nvrtcVersion(&major, &minor)
    return major


def awkward_arguments():
    """A struct by value, floats, and a struct as the result."""
    cdef cydriver.CUipcMemHandle handle
    cdef cydriver.CUdeviceptr pointer = 0
    handle.reserved[0], handle.reserved[63] = 1, 2
    cydriver.cuIpcOpenMemHandle(&pointer, handle, 3)
    status = cydriver.cuTexRefSetMipmapLevelClamp(NULL, 0.5, 2.0)
    return pointer, <int>status, cyruntime.make_cudaExtent(4, 5, 6).depth
