// The runtime's structs whose layouts differ between the majors that bridges join.
#pragma once

#include <string_view>

namespace softcu::catalog {

struct ChangedStruct {
  std::string_view type;

  /// C++ functions of other libraries that return it. A symbol shows the types of its function's
  /// parameters, but not that of its result.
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
