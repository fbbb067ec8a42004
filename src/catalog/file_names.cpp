#include "catalog/file_names.hpp"

namespace softcu::catalog {

using base::cat;

std::string file_of(const Entry& entry) {
  if (os::is_windows && entry.kind == Kind::static_library) {
    constexpr std::size_t prefix = std::string_view("lib").size();
    return cat(entry.file.substr(prefix, entry.file.rfind('.') - prefix), ".lib");
  }
  return cat(entry.file, entry.kind == Kind::program ? os::program_suffix : "");
}

std::string companion_file(const Entry& entry, const base::Version& release) {
  const std::string number = release.first(2).text();
  if (os::is_windows) return cat(entry.file, "64_", base::replace_all(number, ".", ""), ".dll");
  return cat("lib", entry.file, ".so.", number);
}

std::string nvrtc_file(int major) {
  const std::string number = base::decimal(major);
  return os::is_windows ? cat("nvrtc64_", number, "0_0.dll") : cat("libnvrtc.so.", number);
}

}  // namespace softcu::catalog
