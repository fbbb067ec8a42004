// GPU architectures, written as numbers: 90 is sm_90.
#pragma once

#include "base/version.hpp"

namespace softcu::catalog {

/// The architecture of the NVIDIA GPU with this PCI device number; 0 if it is not known.
int architecture_of_device(unsigned device);

/// Whether a CUDA major has dropped support for an architecture.
bool has_dropped(int cuda_major, int architecture);

/// The first CUDA release that supports an architecture. Empty if majors.def does not list it,
/// because it is older than every release there, or is unknown.
base::Version first_release_for(int architecture);

/// Whether a release is too old to support an architecture. If only the release's major is known,
/// this is true only when every release of that major is too old.
bool predates(const base::Version& release, int architecture);

/// Whether this is the architecture of a Jetson's GPU, which runs no other's machine code.
bool is_embedded(int architecture);

}  // namespace softcu::catalog
