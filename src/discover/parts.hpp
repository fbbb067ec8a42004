// Learns about a library from the strings inside its parts, such as cuDNN's libcudnn_*.so. Scanning
// them is too slow for the resolver, so only plans and the doctor use this.
#pragma once

#include "discover/candidate.hpp"

namespace softcu::discover {

/// The CUDA major that a library was built for; 0 if that is not known. cuDNN's file name does not
/// show the major, but its parts contain the name of the cuBLASLt that they open.
int built_for_major(const Candidate& library);

}  // namespace softcu::discover
