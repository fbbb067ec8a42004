// NVIDIA builds CUDA twice for Arm: for servers (SBSA), and for the Jetsons up to JetPack 6. The
// two have the same file names and the same ELF headers, so only their folders tell them apart.
#pragma once

#include "discover/candidate.hpp"
#include "discover/machine.hpp"

namespace softcu::discover {

/// Which kind of Arm machine this is. The answer is `unknown` without a driver, and from JetPack 7
/// on, where Jetsons use the servers' build.
ArmPlatform read_arm_platform(const Machine& machine);

/// A warning if the candidate is known to be built for the other kind of Arm machine.
Warning platform_warning(const Candidate& candidate, ArmPlatform machine);

}  // namespace softcu::discover
