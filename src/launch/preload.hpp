// Carries a plan out inside a process that is already running, for `fix` and `prepare`.
//
// The loader has read its search path by then. But it takes a library that is loaded for any later
// request with that soname, so loading the right files first has the same effect.
#pragma once

#include "subject/plan.hpp"

namespace softcu::launch {

struct Preload {
  std::vector<subject::Decision> provided;  ///< The needs that get a real copy or a bridge
  std::vector<subject::ProvidedFile> files;
  base::Strings warnings;
  std::optional<Error> error;  ///< Why the package cannot be helped. Nothing is provided then
};

/// Loads nothing of the package's or of CUDA's, other than the driver.
Preload plan_preload(const discover::Machine& machine, const subject::Needs& package);

/// Plans for this process, and loads the files.
Preload preload(const subject::Needs& package);

/// Why one of `others` would be worse off in a process that has helped `package`; "" if none would.
std::string harm_to_others(const discover::Machine& machine, const subject::Needs& package,
                           std::vector<subject::Needs> others);

}  // namespace softcu::launch
