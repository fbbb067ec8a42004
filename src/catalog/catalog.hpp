// Every component that softcu knows, and what names say about them.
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

/// False for most other libraries' names, and quick, since it sees every name in /usr/lib. `text`
/// follows "lib", and has at least three letters.
bool may_start_library(std::string_view text);

/// By the catalog's own spelling: a library if there is one, else a component of another kind.
const Entry* named(std::string_view name);

/// The entries in one of an entry's lists.
std::vector<const Entry*> all_named(std::string_view names);

/// By any name that a user may give: any letter case, an alias, or a file name.
const Entry* lookup(std::string_view name, bool headers);

/// The few known names that are closest to one that is not.
base::Strings nearest_names(std::string_view name);

struct LibraryName {
  const Entry* entry = nullptr;
  base::Version number;  ///< What follows ".so.", or the number in a DLL's name
};

/// The entry is null unless `file_name` is exactly that of a known shared library.
LibraryName parse_library_name(std::string_view file_name);

/// The library that would define a symbol, going by how its name starts.
const Entry* symbol_owner(std::string_view symbol);

/// The leader of the entry's family, or its own name.
std::string_view family_of(const Entry& entry);

/// SOFTCU_<NAME>_PATH; for a library's headers, SOFTCU_<NAME>_HEADERS_PATH.
std::string override_variable(const Entry& entry);

/// The name that the entry's wheel has, or would have, in a CUDA major; "" if it has none in any.
std::string wheel_name(const Entry& entry, int major);

/// The same if that wheel is published and holds the entry; else "".
std::string installable_wheel(const Entry& entry, int major);

/// A library that loads well, and then hangs on a machine where some file cannot be read.
struct KnownHang {
  std::string_view name, first_version, function, file, older_release;
};

constexpr KnownHang known_hangs[] = {
    {"cufile", "1.16", "cuFileDriverOpen", "/proc/modules", "cuFile 1.15"}};

/// Some releases of a library use a system library without linking against it.
constexpr std::pair<std::string_view, const char*> forgotten_links[] = {{"cufile", "librt.so.1"}};

std::string_view kind_name(Kind kind);

/// Such as "nvrtc" or "cudart headers".
std::string title(const Entry& entry);

}  // namespace softcu::catalog
