#include "catalog/catalog.hpp"

namespace softcu::catalog {

using base::Version;

int major_of(const Entry& entry, const Version& version) {
  if (version.empty() || entry.first_versions.empty()) return 0;
  int major = oldest_major - 1;
  Version start;
  for (const std::string_view text : base::split(entry.first_versions, ' ')) {
    const Version next(text);
    // cuSPARSE "12" may lie on either side of 12.6.
    if (version.size() < next.size() && version.agrees_with(next)) return 0;
    if (version < next) return major;
    start = next;
    ++major;
  }
  return major + (version[0] - start[0]);
}

bool soname_has_version(const Entry& entry) {
  return entry.name != "nvvm" && entry.name != "cufile";
}

std::optional<int> abi_number(const LibraryName& name) {
  if (name.number.empty()) return std::nullopt;
  // These have other numbers in their long names: libcuda.so.550.90.07, libcupti.so.2025.3.1 and
  // libcufile.so.1.13.1.
  const Entry& entry = *name.entry;
  const bool is_other_number = entry.is(Entry::in_driver) || entry.is(Entry::file_hides_version)
                                   ? name.number[0] >= 100
                                   : !soname_has_version(entry) && name.number.size() > 2;
  return is_other_number ? std::nullopt : std::optional(name.number[0]);
}

int major_of(const LibraryName& name) {
  if (name.entry == nullptr || !soname_has_version(*name.entry)) return 0;
  // CUPTI's longer file names go by year, as in libcupti.so.2025.3.1.
  if (name.entry->is(Entry::file_hides_version) && name.number.size() > 2) return 0;
  return major_of(*name.entry, name.number);
}

}  // namespace softcu::catalog
