// The executable and the DLLs of this process.
#pragma once

#include <vector>

#include "os/windows/win32.hpp"

namespace softcu::os {

/// In load order. Another thread may unload any of them at any time.
std::vector<HMODULE> loaded_modules();

}  // namespace softcu::os
