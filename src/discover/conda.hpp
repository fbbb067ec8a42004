// Conda environments.
#pragma once

#include "discover/folders.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

bool is_conda_prefix(const std::string& folder);

/// The conda environments to search: those that hold the executable and the binary with softcu in
/// it, whether activated or not, and then CONDA_PREFIX.
base::Strings conda_prefixes(const Machine& machine);

/// The installed version of a package, or of a sub-package such as NAME-tools; empty if neither is
/// installed.
base::Version conda_version(Folders& folders, const std::string& prefix, std::string_view package);

}  // namespace softcu::discover
