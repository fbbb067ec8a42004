// plan.hpp declares the sentences that callers need. This is the one that only the planner does.
#pragma once

#include <string>

namespace softcu::subject {

/// How to get a real library with that soname. `major` counts where the soname does not tell it.
std::string install_advice(const std::string& soname, int major);

}  // namespace softcu::subject
