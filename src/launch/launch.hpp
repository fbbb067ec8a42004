// Hands softcu's choice to a program that knows nothing of softcu, through the dynamic loader's
// path.
#pragma once

#include <softcu/softcu.hpp>

#include "base/text.hpp"
#include "os/platform.hpp"

namespace softcu::launch {

constexpr const char* variable = os::library_path_variable;

struct Environment {
  std::string value;  ///< For the variable; "" to leave it alone
  base::Strings warnings;
};

/// `program` is the file that will run, or "" if that is not known.
Result<Environment> prepare(const std::string& program, int cuda_major);

}  // namespace softcu::launch
