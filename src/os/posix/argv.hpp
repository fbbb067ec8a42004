// Lists of texts in the form that exec and posix_spawn take.
#pragma once

#include <vector>

#include "base/text.hpp"

namespace softcu::os {

/// The result ends with a null pointer, and is valid as long as `texts` is.
inline std::vector<char*> pointers_to(const base::Strings& texts) {
  std::vector<char*> pointers;
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace softcu::os
