// A folder of links goes first on the loader's path. The libraries' own folders would do less well:
// they hold other things too, and no order of them need give the chosen set.
#pragma once

#include "launch/launch.hpp"
#include "subject/plan.hpp"

namespace softcu::launch {

/// Makes the folder, and gives the new LD_LIBRARY_PATH. Where a compiler would not find -lcuda, it
/// gives a LIBRARY_PATH too.
Result<os::Environment::Variables> variables_with_links(
    const discover::Machine& machine, const std::vector<subject::ProvidedFile>& files);

/// A search path without the folders of earlier launches.
std::string without_link_folders(std::string_view path);

}  // namespace softcu::launch
