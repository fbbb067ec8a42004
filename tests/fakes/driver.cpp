// A fake driver for CUDA 12.4 with one sm_86 GPU, and only the functions below. Like the real one,
// it fails in a child that was forked after cuInit.
#include <cuda.h>
#include <unistd.h>

#include <cstdlib>

namespace {
pid_t initialised_in;
}

CUresult cuInit(unsigned /*flags*/) {
  if (const char* result = std::getenv("FAKE_INIT_RESULT"))
    return static_cast<CUresult>(std::atoi(result));
  if (initialised_in == 0) initialised_in = ::getpid();
  return initialised_in == ::getpid() ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult cuDriverGetVersion(int* version) {
  *version = 12040;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = 1;
  return initialised_in == ::getpid() ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return ordinal == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8 : 6;
  return CUDA_SUCCESS;
}

// The name from before CUDA 3.2, with narrower arguments. A call for _v2 must never land here.
#undef cuMemAlloc
extern "C" CUresult cuMemAlloc(unsigned* /*pointer*/, unsigned /*size*/) { std::abort(); }

// NVRTC asks for this without checking that it is there.
CUresult cuGetExportTable(const void** /*table*/, const CUuuid* /*id*/) {
  return CUDA_ERROR_NOT_SUPPORTED;
}
