// Whether the kernels inside a binary can run on a GPU.
#pragma once

#include "base/text.hpp"
#include "base/version.hpp"
#include "binary/kernels.hpp"

namespace softcu::subject {

using Kernels = std::vector<binary::FatBinary>;

/// Reads a file's fat binaries, except those that are too small to hold a kernel. nvcc adds one of
/// those to every program.
Kernels read_kernels(const std::string& path);

/// The architectures that the kernels were built for, each once, such as "sm_80" and "compute_90a".
base::Strings targets_of(const Kernels& kernels);

/// The minimum CUDA major that the driver must support to load the kernels; 0 if they show none.
int least_cuda_major(const Kernels& kernels);

/// How many of a subject's fat binaries, one for each source file, can run on one GPU. Those built
/// only for another GPU's special features (such as sm_90a) are not counted as lacking, since a
/// program picks among them as it runs, unless the subject has no others.
struct Coverage {
  std::size_t as_machine_code = 0;
  std::size_t as_ptx = 0;
  std::size_t lacking = 0;

  /// If some are lacking only because the driver is too old to compile their PTX, the CUDA version
  /// that the driver would have to support.
  base::Version ptx_needs;
};

/// `driver_cuda` is the newest CUDA that the driver runs; empty if that is not known.
Coverage coverage_of(const Kernels& kernels, int architecture, const base::Version& driver_cuda);

}  // namespace softcu::subject
