// NVIDIA builds CUDA twice for Arm: for servers (SBSA), and for the Jetsons up to JetPack 6. The
// two have the same file names and the same ELF headers, so only their folders tell them apart.
#pragma once

#include "discover/candidate.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// Unknown without a driver, and from JetPack 7, which takes the servers' build.
ArmPlatform read_arm_platform(const Machine& machine);

/// None unless it is known to be for the other platform.
Warning platform_warning(const Candidate& candidate, ArmPlatform machine);

}  // namespace softcu::discover
