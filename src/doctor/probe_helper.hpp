// The child's side of a probe: `softcu probe KIND ARGUMENT LIBRARY...`.
#pragma once

#include "base/text.hpp"

namespace softcu::doctor {

/// Starts each line that the helper writes for its parent, since libraries print things too.
constexpr std::string_view probe_mark = "softcu-probe ";

/// Opens the libraries in order, then does what KIND says: "open" nothing more, "driver" starts
/// CUDA, and "kernel" compiles for the architecture ARGUMENT, and runs it unless that is "none".
/// Its lines are "opening PATH", "cuda N", "gpu ARCH NAME", "init CODE", and last "ok" or "failed
/// WHY".
int run_probe_helper(const base::Strings& arguments);

}  // namespace softcu::doctor
