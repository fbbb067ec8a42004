// Decides whether two declarations have the same ABI.
#pragma once

#include <string>

#include "model.hpp"

namespace scan {

/// What makes code built for one type unsafe with the other, or "" if nothing does. Follows
/// pointers, so a function differs when any struct, enum or callback that it reaches does.
std::string abi_difference(const Type& first, const Type& second);

}  // namespace scan
