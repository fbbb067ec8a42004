// The child's side of a probe: `softcu probe KIND ARGUMENT LIBRARY...`.
#pragma once

#include "base/text.hpp"

namespace softcu::doctor {

/// The prefix of each line that the child writes for its parent. Libraries may print things too.
constexpr std::string_view probe_mark = "softcu-probe ";

/// Opens the libraries in order, and then does what KIND says:
///  - "open" does nothing more.
///  - "driver" initialises CUDA and lists the GPUs.
///  - "kernel" compiles a kernel for the architecture ARGUMENT, and runs it unless that is "none".
///
/// The lines for the parent are "opening PATH", a bare "opening" once all are open, "cuda N", "gpu
/// ARCH NAME", "init CODE" and "compiled". The last line is "ok" or "failed WHY".
int run_probe_helper(const base::Strings& arguments);

}  // namespace softcu::doctor
