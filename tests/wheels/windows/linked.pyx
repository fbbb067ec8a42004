"""An extension module that links NVRTC's DLL."""

cdef extern from "nvrtc.h":
    int nvrtcVersion(int* major, int* minor)

cdef int found_major = 0, found_minor = 0
nvrtcVersion(&found_major, &found_minor)
major = found_major
