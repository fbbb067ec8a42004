// What the readers of both formats report.
#pragma once

#include <string>

namespace softcu::binary {

enum class ReadError { none, damaged, truncated, wrong_processor };

struct Import {
  std::string name;
  std::string library;  ///< The one that must define it; "" for an ELF symbol without a version
};

}  // namespace softcu::binary
