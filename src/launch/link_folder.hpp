// On POSIX, a plan is carried out by putting one folder of symbolic links first on LD_LIBRARY_PATH.
// Adding the libraries' own folders would not do: they hold other libraries too, and there may be
// no order of them in which the dynamic loader finds exactly the chosen files.
#pragma once

#include "launch/launch.hpp"
#include "subject/plan.hpp"

namespace softcu::launch {

/// Makes the folder of links, and returns the new LD_LIBRARY_PATH. If a compiler would not find
/// -lcuda, the result also has a LIBRARY_PATH that leads to the driver.
Result<os::Environment::Variables> variables_with_links(
    const discover::Machine& machine, const std::vector<subject::ProvidedFile>& files);

/// Removes from a search path the folders of links that an earlier `softcu run` or `env` added.
std::string without_link_folders(std::string_view path);

}  // namespace softcu::launch
