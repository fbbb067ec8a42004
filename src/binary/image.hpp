#pragma once

#include <type_traits>

#include "binary/elf.hpp"
#include "binary/pe.hpp"
#include "os/platform.hpp"

namespace softcu::binary {

/// The reader for this system's programs and libraries.
using Image = std::conditional_t<os::is_windows, Pe, Elf>;

}  // namespace softcu::binary
