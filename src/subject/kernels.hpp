// Whether the kernels inside a binary can run on a GPU.
#pragma once

#include "base/text.hpp"
#include "base/version.hpp"
#include "binary/kernels.hpp"

namespace softcu::subject {

using Kernels = std::vector<binary::FatBinary>;

/// Without the fat binaries that are too small to hold a kernel, of which nvcc adds one to every
/// program.
Kernels read_kernels(const std::string& path);

/// What they were built for, in nvcc's words and each once, such as "sm_80" and "compute_90a".
base::Strings targets_of(const Kernels& kernels);

/// The CUDA major whose driver they need; 0 if any will do, as far as they show.
int least_cuda_major(const Kernels& kernels);

/// How many of a subject's source files have kernels for one GPU. Those that were built only for
/// other GPUs' special features are left out, since a program picks among them as it runs.
struct Coverage {
  std::size_t as_machine_code = 0;
  std::size_t as_ptx = 0;
  std::size_t lacking = 0;

  /// If a newer driver could compile the PTX of some that are lacking, the CUDA that it must run.
  base::Version ptx_needs;
};

/// `driver_cuda` is the newest CUDA that the driver runs; empty if that is not known.
Coverage coverage_of(const Kernels& kernels, int architecture, const base::Version& driver_cuda);

}  // namespace softcu::subject
