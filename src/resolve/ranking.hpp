// The order of candidates, and the CUDA major that a machine's installations favour.
#pragma once

#include "resolve/driver.hpp"

namespace softcu::resolve {

/// Loaded copies first, then by the rank of their places. At equal rank the more complete
/// installation wins, then the one that the system prefers, then the newer.
Candidates ranked(discover::Inventory& inventory, Candidates candidates);

/// The holdings in the same order, each installation and major once.
std::vector<const discover::Holding*> ranked_holdings(discover::Inventory& inventory);

struct SettledMajor {
  int major = 0;  ///< 0 if nothing on the machine settles it
  std::string reason;
  bool is_loaded = false;
};

/// The major of what is loaded already, else of an override, else of the best installation that the
/// driver runs. `wanted` decides between two majors that are both loaded.
SettledMajor settle_major(discover::Inventory& inventory, DriverRules& driver,
                          const catalog::Entry& wanted);

}  // namespace softcu::resolve
