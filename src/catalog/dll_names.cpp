// Parses the names of Windows DLLs. This is a separate file so that Linux programs do not link it.
#include "catalog/file_names.hpp"

namespace softcu::catalog {
namespace {

using base::cat;

/// Parses the part of a DLL's name after the stem: "64_12", "64_120_0", "_130_0", "64_2025.3.1",
/// "64", or "". Returns nothing if it has any other form.
std::optional<base::Version> dll_number(std::string_view rest) {
  if (base::starts_with(rest, "64")) rest.remove_prefix(2);
  if (rest.empty()) return base::Version();
  if (rest[0] != '_') return std::nullopt;
  rest.remove_prefix(1);
  const bool has_minor = base::ends_with(rest, "_0");
  if (has_minor) rest.remove_suffix(2);
  base::Version number(rest);
  if (number.empty() || number.text() != rest) return std::nullopt;
  if (number.size() > 1 || rest.size() < (has_minor ? 2U : 3U)) return number;
  // The major and the minor are run together: 129 is 12.9, and NVVM's 40 is 4.0.
  const std::size_t major_size = rest.size() == 2 ? 1 : 2;
  return base::Version(cat(rest.substr(0, major_size), ".", rest.substr(major_size)));
}

}  // namespace

LibraryName parse_dll_name(std::string_view file_name) {
  constexpr std::string_view suffix = ".dll";
  // This is called for every name in System32, so first rule out those whose first letter no known
  // DLL has.
  if (file_name.empty() || !base::has_text("achmnACHMN", file_name.substr(0, 1))) return {};
  const std::string lowered = base::lower(file_name);
  if (!base::ends_with(lowered, suffix)) return {};
  const std::string_view name = std::string_view(lowered).substr(0, lowered.size() - suffix.size());
  for (const Entry& entry : entries()) {
    if (entry.kind != Kind::library) continue;
    const std::string_view stem = entry.dll.empty() ? entry.file : std::string_view(entry.dll);
    if (!base::starts_with(name, stem.substr(0, 2)) || !base::starts_with(name, base::lower(stem)))
      continue;
    const std::string_view rest = name.substr(stem.size());
    // nvcuda64.dll is the part of the driver that nvcuda.dll loads from the driver store.
    if (entry.is(Entry::in_driver) && !rest.empty()) continue;
    if (const std::optional<base::Version> number = dll_number(rest)) return {&entry, *number};
  }
  return {};
}

}  // namespace softcu::catalog
