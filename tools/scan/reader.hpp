// Reads declarations from headers with libclang.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "model.hpp"

namespace scan {

/// One way of including a library's headers.
struct Unit {
  std::vector<std::string> defines;
  std::vector<std::string> headers;  ///< One in <angle brackets> is included but not scanned
};

struct Recipe {
  std::string status_type;
  std::vector<Unit> units;
  bool wants_names = false;  ///< Also typedefs, aliases and constants, which only bindings need
  bool is_untyped = false;   ///< Only names and results, for entry points that just jump
};

/// Fills `release` with what the recipe's headers declare. Headers that the release lacks are left
/// out. Throws std::runtime_error on a header that does not compile or a type without a known ABI.
void read_headers(const Recipe& recipe, const std::vector<std::string>& include_folders,
                  Release& release);

}  // namespace scan
