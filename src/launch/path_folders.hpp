// Most Windows users may not create symbolic links, so on Windows a plan is carried out by putting
// the libraries' own folders first on PATH.
#pragma once

#include "launch/launch.hpp"
#include "subject/plan.hpp"

namespace softcu::launch {

/// Returns the new PATH. Adds a warning if no order of the folders leads to all the chosen files.
std::string path_with_folders(const std::vector<subject::ProvidedFile>& files,
                              base::Strings& warnings);

}  // namespace softcu::launch
