// Decides which copy of NVIDIA's driver can reach the GPU, and which CUDA versions it runs.
#pragma once

#include <optional>

#include "discover/candidate_index.hpp"

namespace softcu::resolve {

using discover::Candidate;
using discover::Candidates;
using discover::Rejection;
using discover::Warning;

/// Whether the ABI number in a soname, such as the 9 of libcudnn.so.9, lies in `numbers`. A soname
/// that has no such number passes.
bool is_within(std::string_view soname, base::Range numbers);

/// Whether a compiler's PTX is too new for a driver that runs CUDA up to `runs`. False if either
/// version is empty, which means unknown.
bool is_ptx_too_new(const base::Version& compiler, const base::Version& runs);

/// A warning if the candidate is a compiler whose PTX is too new for that driver; otherwise none.
Warning ptx_warning(const Candidate& candidate, const base::Version& runs);

/// Whether a library opens libcuda.so.1 by bare name, and so gets whichever driver the dynamic
/// loader finds.
bool opens_driver(const Candidate& candidate);

class DriverRules {
 public:
  explicit DriverRules(discover::CandidateIndex& index) : index_(index) {}

  /// Why a library that comes with the driver, such as libcuda or NVML, cannot be used.
  Rejection rejection(const Candidate& candidate);

  /// The best usable copy of a library that comes with the driver; null if there is none.
  const Candidate* choose(const catalog::Entry& entry, base::Range soname_numbers = {});

  /// The chosen copy of libcuda itself; null if none is usable.
  const Candidate* driver();

  /// The chosen driver's version. If no driver is usable, or its file tells no version, this is the
  /// kernel module's version. But an updated driver that only awaits a reboot counts in place of
  /// the old module, so that nobody is told to update it again.
  base::Version version();

  /// The newest CUDA version that the driver runs; empty without a driver. If the catalog does not
  /// know the driver's version, this loads the driver to ask it.
  const base::Version& cuda_version();

  /// Whether the driver is new enough for a CUDA major. True on a machine with no driver.
  bool runs(int cuda_major);

  Rejection too_new(int cuda_major);

  /// The JIT compilers that the driver opens by bare name, which softcu must load for it. Empty if
  /// the dynamic loader finds this driver by itself, since it then finds them too.
  Candidates helpers();

  /// If no driver is usable: a truncated libcuda that the dynamic loader would find; otherwise
  /// null. A library that opened that file by name would crash the process.
  const Candidate* truncated_driver();

 private:
  Rejection module_rejection(const Candidate& candidate);

  discover::CandidateIndex& index_;
  std::optional<const Candidate*> driver_;
  std::optional<base::Version> cuda_version_;
};

}  // namespace softcu::resolve
