// A folder of links goes first on the dynamic loader's path. The libraries' own folders would do
// less well: they hold other things too, and no order of them need give the chosen set.
#pragma once

#include "launch/launch.hpp"
#include "resolve/messages.hpp"

namespace softcu::launch {

/// Makes the folder, and gives the new LD_LIBRARY_PATH.
Result<std::string> path_with_links(const resolve::Candidates& libraries);

}  // namespace softcu::launch
