// What the parts of a library say about it. It takes a search of their text, which is too slow for
// the resolver, so only plans and the doctor ask.
#pragma once

#include "discover/candidate.hpp"

namespace softcu::discover {

/// The CUDA major that a library was built for; 0 if that is not known. Nothing in the name of
/// cuDNN tells it, but its parts name the cuBLASLt that they open.
int built_for_major(const Candidate& library);

}  // namespace softcu::discover
