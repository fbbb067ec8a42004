// Windows keeps links from most users, so there the libraries' own folders go first on PATH.
#pragma once

#include "launch/launch.hpp"
#include "subject/plan.hpp"

namespace softcu::launch {

/// The new PATH. It warns where no order of the folders gives the chosen set.
std::string path_with_folders(const std::vector<subject::ProvidedFile>& files,
                              base::Strings& warnings);

}  // namespace softcu::launch
