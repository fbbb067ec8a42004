#pragma once

#include <cstdint>

namespace softcu::binary {

/// A range of bytes in a file.
struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

}  // namespace softcu::binary
