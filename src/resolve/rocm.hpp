// The choice among AMD's libraries. No CUDA major or driver bears on it.
#pragma once

#include "resolve/resolver.hpp"

namespace softcu::resolve {

/// The request's built-for and usable majors are ROCm's. The cause of a failure is left blank.
Resolution resolve_rocm_part(discover::CandidateIndex& index, const Request& request);

}  // namespace softcu::resolve
