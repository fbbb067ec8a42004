// A fake nvcuda.dll, and a fake nvml.dll, with the calls whose ABI differs on Windows.
#include <cstdint>
#include <thread>

#define EXPORT extern "C" __declspec(dllexport) int

struct IpcHandle {
  unsigned char bytes[64];  // NOLINT(modernize-avoid-c-arrays): as NVIDIA declares it.
};

// NOLINTBEGIN(readability-identifier-naming): they have NVIDIA's names.
EXPORT cuInit(unsigned /*flags*/) { return 0; }

EXPORT cuDriverGetVersion(int* version) {
  *version = 13000;
  return 0;
}

EXPORT cuMemAlloc_v2(std::uint64_t* pointer, std::size_t size) {
  *pointer = 0xF000000000000000 + size;
  return 0;
}

// Windows passes a large struct by a hidden pointer, and a float in the register of its position.
EXPORT cuIpcOpenMemHandle_v2(std::uint64_t* pointer, IpcHandle handle, unsigned flags) {
  *pointer = handle.bytes[0] + (1000U * handle.bytes[63]) + (1000000U * flags);
  return 0;
}

EXPORT cuTexRefSetMipmapLevelClamp(void* /*texture*/, float least, float most) {
  return least == 0.5F && most == 2.0F ? 0 : 1;
}

// The "function" is a buffer, which gets the last dimension and two parameters.
EXPORT cuLaunchKernel(std::int64_t* seen, unsigned /*x*/, unsigned /*y*/, unsigned /*z*/,
                      unsigned /*block_x*/, unsigned /*block_y*/, unsigned block_z,
                      unsigned /*shared*/, void* /*stream*/, void** parameters, void** /*extra*/) {
  seen[0] = block_z;
  seen[1] = *static_cast<const std::int32_t*>(parameters[0]);
  seen[2] = *static_cast<const std::int64_t*>(parameters[1]);
  return 0;
}

// As the driver does, these two call back on a thread that Python does not know.
EXPORT cuLaunchHostFunc(void* /*stream*/, void (*function)(void*), void* data) {
  std::thread(function, data).join();
  return 0;
}

EXPORT cuStreamAddCallback(void* stream, void (*function)(void*, int, void*), void* data,
                           unsigned /*flags*/) {
  std::thread(function, stream, 0, data).join();
  return 0;
}

EXPORT nvmlDeviceGetCpuAffinity(void* /*device*/, unsigned count, unsigned long* masks) {
  for (unsigned index = 0; index < count; ++index) masks[index] = 0xF0000000UL + index;
  return 0;
}

EXPORT nvmlDeviceGetTopologyNearestGpus(void* /*device*/, int /*level*/, unsigned* count,
                                        std::uint64_t* devices) {
  *count = 1;
  if (devices != nullptr) devices[0] = std::uint64_t{1} << 40U;
  return 0;
}
// NOLINTEND(readability-identifier-naming)
