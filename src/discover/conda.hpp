// Conda environments.
#pragma once

#include "discover/folders.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

bool is_conda_prefix(const std::string& folder);

/// The environment that the binary or the executable lies in, activated or not; then CONDA_PREFIX.
base::Strings conda_prefixes(const Machine& machine);

/// The version of a package, or of one of its parts such as NAME-tools; empty if it is not there.
base::Version conda_version(Folders& folders, const std::string& prefix, std::string_view package);

}  // namespace softcu::discover
