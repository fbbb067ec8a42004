// Which driver can reach the GPU, and which CUDA it runs.
#pragma once

#include <optional>

#include "discover/candidate_index.hpp"

namespace softcu::resolve {

using discover::Candidate;
using discover::Candidates;
using discover::Rejection;
using discover::Warning;

/// A soname whose number is not known is within any bounds.
bool is_within(std::string_view soname, base::Range numbers);

/// Whether a driver that runs CUDA up to `runs` cannot read a compiler's PTX. Empty is not known.
bool is_ptx_too_new(const base::Version& compiler, const base::Version& runs);

/// The same for any candidate, as a warning.
Warning ptx_warning(const Candidate& candidate, const base::Version& runs);

/// Whether a library opens libcuda.so.1 by bare name, and so takes whichever the dynamic loader
/// finds.
bool opens_driver(const Candidate& candidate);

class DriverRules {
 public:
  explicit DriverRules(discover::CandidateIndex& index) : index_(index) {}

  /// For a library that comes with the driver.
  Rejection rejection(const Candidate& candidate);

  /// The best such library that has no rejection, or null.
  const Candidate* choose(const catalog::Entry& entry, base::Range soname_numbers = {});

  /// The CUDA driver, or null.
  const Candidate* driver();

  /// The driver's version, or the kernel module's where no library fits that.
  base::Version version();

  /// The newest CUDA that the driver runs; empty without a driver. This may load the driver.
  const base::Version& cuda_version();

  /// With no driver at all, nothing is too new.
  bool runs(int cuda_major);

  Rejection too_new(int cuda_major);

  /// The driver's compilers, which it opens by bare name; none where the dynamic loader finds them
  /// anyway.
  Candidates helpers();

  /// A driver that would kill the process if one of NVIDIA's libraries opened it by name.
  const Candidate* truncated_driver();

 private:
  Rejection module_rejection(const Candidate& candidate);

  discover::CandidateIndex& index_;
  std::optional<const Candidate*> driver_;
  std::optional<base::Version> cuda_version_;
};

}  // namespace softcu::resolve
