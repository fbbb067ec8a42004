// Every component that softcu knows, and what names and version numbers say about them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "base/version.hpp"
#include "catalog/entry.hpp"

namespace softcu::catalog {

constexpr int oldest_major = 11;
constexpr int newest_major = 13;

/// Where wheels put their files, under site-packages.
constexpr std::string_view wheel_folders =
    "nvidia cutensor cuquantum cusparselt nvpl tensorrt_libs cutlass_library/source "
    "_rocm_sdk_core";

struct Entries {
  const Entry* first;
  const Entry* last;

  const Entry* begin() const { return first; }
  const Entry* end() const { return last; }
};

Entries entries();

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

/// The CUDA major that a version, or the start of one, belongs to; 0 if it does not tell.
int major_of(const Entry& entry, const base::Version& version);

/// The same from the number in a soname, which for some libraries is no part of the version.
int major_of(const LibraryName& name);

/// The ABI number that a file's name gives, as the 9 of libcudnn.so.9; nothing if it gives none.
std::optional<int> abi_number(const LibraryName& name);

/// Whether the numbers in a library's soname are the start of its version.
bool soname_has_version(const Entry& entry);

/// The leader of the entry's family, or its own name.
std::string_view family_of(const Entry& entry);

/// SOFTCU_<NAME>_PATH; for a library's headers, SOFTCU_<NAME>_HEADERS_PATH.
std::string override_variable(const Entry& entry);

/// The wheel that holds the entry in a CUDA major; "" if there is none.
std::string wheel_name(const Entry& entry, int major);

std::string_view kind_name(Kind kind);

/// Such as "nvrtc" or "cudart headers".
std::string title(const Entry& entry);

}  // namespace softcu::catalog
