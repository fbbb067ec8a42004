// The result types that the ELF and PE readers share.
#pragma once

#include <string>

namespace softcu::binary {

enum class ReadError { none, damaged, truncated, wrong_processor };

struct Import {
  std::string name;
  std::string library;  ///< The library that must define it; "" for an unversioned ELF symbol
};

}  // namespace softcu::binary
