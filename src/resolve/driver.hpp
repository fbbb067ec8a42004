// Which driver can reach the GPU, and which CUDA it runs.
#pragma once

#include <optional>

#include "resolve/rejection.hpp"

namespace softcu::resolve {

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

  Rejection too_new(int cuda_major, const catalog::Entry& entry);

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
