// Finds out what a file really is.
#pragma once

#include "discover/installation.hpp"

namespace softcu::discover {

/// Fills in a candidate's flaw, and for a library its soname and needs, from the file's own bytes.
void inspect(Candidate& candidate);

/// Fills in an inspected candidate's version, CUDA major and source.
void identify(Candidate& candidate, Installation& installation);

/// See Inventory::missing_import.
std::string find_missing_import(const Candidate& user, const Candidate& provider);

}  // namespace softcu::discover
