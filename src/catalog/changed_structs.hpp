// The runtime's structs whose layouts differ between the majors that bridges join.
#pragma once

#include <string_view>

namespace softcu::catalog {

struct ChangedStruct {
  std::string_view type;

  /// C++ functions in other libraries that return this struct. They must be listed by name, since a
  /// mangled symbol shows a function's parameter types but not its return type.
  std::string_view getters{};
};

constexpr ChangedStruct changed_structs[] = {
    {"cudaDeviceProp", "getCurrentDeviceProperties getDeviceProperties"},  // In PyTorch's at::cuda
    {"cudaExternalMemoryBufferDesc"},
    {"cudaExternalMemoryHandleDesc"},
    {"cudaExternalMemoryMipmappedArrayDesc"},
    {"cudaExternalSemaphoreHandleDesc"},
    {"cudaExternalSemaphoreSignalParams"},
    {"cudaExternalSemaphoreWaitParams"},
    {"cudaPointerAttributes"},
    {"cudaResourceDesc"},
    {"cudaResourceViewDesc"},
};

}  // namespace softcu::catalog
