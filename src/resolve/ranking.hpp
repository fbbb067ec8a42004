// Puts candidates in order of preference, and picks the CUDA major that a machine should use.
//
// The search order gives each folder a rank, but that alone is not enough. All of the system's
// folders share one rank, so /usr/local/cuda-12.4 and /usr/local/cuda-13.0 tie. And if each library
// took its own best copy, a process could end up with NVRTC 13 beside a CUDA 12 runtime.
//
// So ties are broken by comparing whole installations, not single files, and `settle_major` picks
// one major for all components, so that separate searches agree.
#pragma once

#include "resolve/driver.hpp"

namespace softcu::resolve {

/// Sorts candidates, best first. Copies that are loaded already come first, and the rest follow the
/// rank of their folders. At equal rank, the installation with more of the toolkit's libraries
/// wins, then the one that the system prefers (as by nvcc on PATH), then the newer.
Candidates ranked(discover::CandidateIndex& index, Candidates candidates);

/// The installed majors, in that same order. If several folders lead to one major of one
/// installation, a later folder is listed only if it has more libraries than the earlier ones.
std::vector<const discover::InstalledMajor*> ranked_installed_majors(
    discover::CandidateIndex& index);

struct SettledMajor {
  int major = 0;  ///< 0 if nothing on the machine decides the major
  std::string reason;
  bool is_loaded = false;
};

/// Picks the CUDA major of a library that is loaded already; failing that, of a file that an
/// override variable names; failing that, of the best installation that the driver runs, preferring
/// one that supports every GPU. If libraries of two majors are loaded, a loaded copy of `wanted`
/// decides.
SettledMajor settle_major(discover::CandidateIndex& index, DriverRules& driver,
                          const catalog::Entry& wanted);

}  // namespace softcu::resolve
