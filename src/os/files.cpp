#include "os/files.hpp"

#include <system_error>

namespace softcu::os {

std::string read_start(const std::string& path, std::size_t limit) {
  const File file(path);
  // Files under /proc report a size of 0, so always try to read at least this much.
  constexpr std::uint64_t least = 4096;
  return file.read(0, std::min<std::uint64_t>(limit, std::max(file.size(), least)));
}

std::string error_text(int error) { return std::generic_category().message(error); }

}  // namespace softcu::os
