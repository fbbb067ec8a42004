// Runs a build command with softcu in place of the linker, and sums up what its links did.
//
// Compilers look for their linker in COMPILER_PATH, so a folder of links to softcu, under the
// linkers' names, is put there. Each link then goes through linker.hpp, and appends to a log.
#pragma once

#include <softcu/softcu.hpp>

#include "base/text.hpp"
#include "os/environment.hpp"

namespace softcu::build {

struct Summary {
  int exit_code = 0;
  base::Strings switched;  ///< Lines of text for the user, like `warnings`
  base::Strings warnings;
};

/// `libraries` names other libraries to switch besides CUDA's. An error means that the command
/// could not be started.
Result<Summary> run_build(const base::Strings& command, const base::Strings& libraries,
                          os::Environment::Variables variables);

}  // namespace softcu::build
