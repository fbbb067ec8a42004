// Looks up CUDA's tables and their symbols by name, for callers that learn the names at run time.
#pragma once

#include <string_view>

#include "base/text.hpp"
#include "bind/table.hpp"

namespace softcu::bind {

struct Summary {
  const char* api;  ///< The name of its files and of its CMake target, such as cuda_driver
  const Table& table;
  const Soname* sonames;
  status absent;
};

// These take a library's name in the catalog, and return null if the library has no table.
const Summary* summary_of(std::string_view component);
const Table* table_of(std::string_view component);

/// The symbol's row for `major`, or any of its rows if `major` is 0; null if there is none.
const Symbol* symbol_in(const Table& table, std::string_view name, int major);

/// A BRIDGE row.
struct BridgeRow {
  const Table* table;
  int built_for;
  int found;
  const char* padded_name;

  /// The soname, or on Windows the DLL's name.
  std::string_view name() const { return base::trim(padded_name); }
};

/// Null if no bridge has this soname or DLL name.
const BridgeRow* bridge_named(std::string_view name);

}  // namespace softcu::bind
