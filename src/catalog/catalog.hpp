// Every component that softcu knows, and how to recognise one from a file name or a user's name for
// it.
#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"
#include "base/version.hpp"
#include "catalog/entry.hpp"

namespace softcu::catalog {

template <class Element>
struct Span {
  const Element* first;
  const Element* last;

  const Element* begin() const { return first; }
  const Element* end() const { return last; }
};

Span<Entry> entries();

/// A quick filter for library names, since a search sees every name in /usr/lib. It is true for
/// every known library, and false for most others. `text` is the part after "lib", and must have at
/// least three letters.
bool may_start_library(std::string_view text);

/// The entry with exactly this name, or null. If headers share the name with another kind of
/// component, such as a library, this gives the other.
const Entry* named(std::string_view name);

/// The entries in a space-separated list of names, such as Entry::companions.
std::vector<const Entry*> all_named(std::string_view names);

/// Finds an entry by any name that a user may give: in any letter case, an alias, or a file name.
const Entry* lookup(std::string_view name, bool headers);

/// The few known names that are closest to an unknown one, to suggest in an error.
base::Strings nearest_names(std::string_view name);

struct LibraryName {
  const Entry* entry = nullptr;
  base::Version number;  ///< What follows ".so.", or the number in a DLL's name
};

/// The entry is null unless `file_name` is exactly that of a known shared library.
LibraryName parse_library_name(std::string_view file_name);

/// The library that would define a symbol, going by how its name starts.
const Entry* symbol_owner(std::string_view symbol);

/// The name of the main library in the entry's family, such as cublas for cublasLt. An entry in no
/// family gives its own name.
std::string_view family_of(const Entry& entry);

/// SOFTCU_<NAME>_PATH; for a library's headers, SOFTCU_<NAME>_HEADERS_PATH.
std::string override_variable(const Entry& entry);

/// The name that the entry's wheel has, or would have, for a CUDA major; "" if the entry never
/// comes in a wheel.
std::string wheel_name(const Entry& entry, int major);

/// Like wheel_name, but "" unless that wheel is published and holds the entry.
std::string installable_wheel(const Entry& entry, int major);

/// A library that loads without error, but from `first_version` on hangs in `function` if `file`
/// cannot be read.
struct KnownHang {
  std::string_view name, first_version, function, file, older_release;
};

constexpr KnownHang known_hangs[] = {
    {"cufile", "1.16", "cuFileDriverOpen", "/proc/modules", "cuFile 1.15"}};

/// Some releases of these libraries use a system library without linking against it. If one fails
/// to load, softcu loads the system library with RTLD_GLOBAL and tries again.
constexpr std::pair<std::string_view, const char*> forgotten_links[] = {{"cufile", "librt.so.1"}};

std::string_view kind_name(Kind kind);

/// Such as "nvrtc" or "cudart headers".
std::string title(const Entry& entry);

}  // namespace softcu::catalog
