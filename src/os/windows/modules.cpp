#include "os/windows/modules.hpp"

// With PSAPI version 2 the functions are in kernel32, so programs need not link psapi.
#undef PSAPI_VERSION
#define PSAPI_VERSION 2
#include <psapi.h>

namespace softcu::os {

std::vector<HMODULE> loaded_modules() {
  // Windows walks the list without a lock, so the call may fail while another thread loads a DLL.
  constexpr int most_tries = 100;
  std::vector<HMODULE> modules(256);
  for (int tries = 0; tries < most_tries; ++tries) {
    const auto size = static_cast<DWORD>(modules.size() * sizeof(void*));
    DWORD needed = 0;
    if (::EnumProcessModules(::GetCurrentProcess(), modules.data(), size, &needed) == 0) {
      ::SwitchToThread();
      continue;
    }
    modules.resize(needed / sizeof(void*));
    if (needed <= size) return modules;
  }
  return {::GetModuleHandleW(nullptr)};
}

}  // namespace softcu::os
