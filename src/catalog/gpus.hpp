// GPU architectures, written as numbers: 90 is sm_90.
#pragma once

#include "base/version.hpp"

namespace softcu::catalog {

/// Going by a PCI device number of NVIDIA's; 0 if it is not known.
int architecture_of_device(unsigned device);

/// Whether a CUDA major no longer serves an architecture.
bool has_dropped(int cuda_major, int architecture);

/// The first release that knows an architecture; empty if every release does, or none is known to.
base::Version first_release_for(int architecture);

/// Whether a release, of which perhaps only the major is known, came before an architecture.
bool predates(const base::Version& release, int architecture);

/// The GPU of a Jetson, which runs no other architecture's machine code.
bool is_embedded(int architecture);

}  // namespace softcu::catalog
