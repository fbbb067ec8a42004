// Runs a build with softcu as its linker.
#pragma once

#include <softcu/softcu.hpp>

#include "base/text.hpp"
#include "os/environment.hpp"

namespace softcu::build {

struct Summary {
  int exit_code = 0;
  base::Strings switched;  ///< Lines for people, as the warnings are
  base::Strings warnings;
};

/// `libraries` are to be switched besides CUDA's. An error means that the command did not start.
Result<Summary> run_build(const base::Strings& command, const base::Strings& libraries,
                          os::Environment::Variables variables);

}  // namespace softcu::build
