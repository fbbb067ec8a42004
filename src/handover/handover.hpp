// Hands softcu's choice to a program that knows nothing of softcu, as a folder of links that goes
// first on the linker's path. The libraries' own folders would not do: they hold other things too,
// and no order of them need give the chosen set.
#pragma once

#include <softcu/softcu.hpp>

#include "base/text.hpp"

namespace softcu::handover {

constexpr const char* variable = "LD_LIBRARY_PATH";

struct Handover {
  std::string value;  ///< For the variable; "" to leave it alone
  base::Strings warnings;
};

/// `program` is the file that will run, or "" if that is not known.
Result<Handover> prepare(const std::string& program, int cuda_major);

}  // namespace softcu::handover
