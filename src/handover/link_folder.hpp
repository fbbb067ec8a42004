// A folder of links goes first on the linker's path. The libraries' own folders would do less well:
// they hold other things too, and no order of them need give the chosen set.
#pragma once

#include "handover/handover.hpp"
#include "resolve/objection.hpp"

namespace softcu::handover {

/// Makes the folder, and gives the new LD_LIBRARY_PATH.
Result<std::string> path_with_links(const resolve::Candidates& libraries);

}  // namespace softcu::handover
