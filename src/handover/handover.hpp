// Hands softcu's choice to a program that knows nothing of softcu, through the linker's path.
#pragma once

#include <softcu/softcu.hpp>

#include "base/text.hpp"
#include "os/platform.hpp"

namespace softcu::handover {

constexpr const char* variable = os::library_path_variable;

struct Handover {
  std::string value;  ///< For the variable; "" to leave it alone
  base::Strings warnings;
};

/// `program` is the file that will run, or "" if that is not known.
Result<Handover> prepare(const std::string& program, int cuda_major);

}  // namespace softcu::handover
