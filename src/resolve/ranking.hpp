// The order of candidates, and the CUDA major that a machine's installations favour.
#pragma once

#include "resolve/driver.hpp"

namespace softcu::resolve {

/// Loaded copies first, then by the rank of their folders. At equal rank the more complete
/// installation wins, then the one that the system prefers, then the newer.
Candidates ranked(discover::CandidateIndex& index, Candidates candidates);

/// The installed majors in the same order, each installation and major once.
std::vector<const discover::InstalledMajor*> ranked_installed_majors(
    discover::CandidateIndex& index);

struct SettledMajor {
  int major = 0;  ///< 0 if nothing on the machine settles it
  std::string reason;
  bool is_loaded = false;
};

/// The major of what is loaded already, else of an override, else of the best installation that the
/// driver runs. `wanted` decides between two majors that are both loaded.
SettledMajor settle_major(discover::CandidateIndex& index, DriverRules& driver,
                          const catalog::Entry& wanted);

}  // namespace softcu::resolve
