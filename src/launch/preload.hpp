// Carries out a plan inside a process that is already running, for `fix` and `prepare`.
//
// Changing LD_LIBRARY_PATH would not work, because the dynamic loader reads it only at start-up.
// But once a library is loaded, the loader uses it for every later request for that soname. So
// loading the chosen files before the package is imported has the same effect.
#pragma once

#include "subject/plan.hpp"

namespace softcu::launch {

struct Preload {
  std::vector<subject::Decision> provided;  ///< The needs that get a real copy or a bridge
  std::vector<subject::ProvidedFile> files;
  base::Strings warnings;
  std::optional<Error> error;  ///< Why the package cannot be helped. Nothing is provided then
};

/// Decides which files to load for a package. The only library that this may load is the driver.
Preload plan_preload(const discover::Machine& machine, const subject::Needs& package);

/// Makes the plan for this process, and loads its files.
Preload preload(const subject::Needs& package);

/// Checks whether preloading for `package` would change what one of `others` loads in the same
/// process. Returns a sentence that says how, or "" if it would not.
std::string harm_to_others(const discover::Machine& machine, const subject::Needs& package,
                           std::vector<subject::Needs> others);

}  // namespace softcu::launch
