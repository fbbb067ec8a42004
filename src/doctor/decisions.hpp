// Turns a plan's decisions into findings. The doctor uses the same plan as `softcu run` and `softcu
// fix`, so its advice matches what those commands will do.
#pragma once

#include "doctor/examination.hpp"
#include "subject/plan.hpp"
#include "subject/requirements.hpp"

namespace softcu::doctor {

/// What is needed to word the fixes for one subject.
struct Remedies {
  std::string command;  ///< The command that carries the plan out

  /// Whether the subject would find a wheel by itself once it is installed, without `command`.
  bool finds_wheels = false;

  /// The subject's requirements, which pin the versions in `pip install` advice. The first match
  /// wins.
  subject::Requirements requirements{};
};

/// Like `finding_id`, which has no id for a rejection that is not a fault of the machine, such as a
/// library of another CUDA major. For a subject that is a problem, and gets "major-mismatch".
std::string_view finding_id_for_subject(const Rejection& rejection);

/// Reports a library that the subject does not get, or of which it gets an unusable copy. Messages
/// call the subject `decision.subject`. A warning is marked as hindering the subject.
void report_unmet(Examination& exam, const subject::Decision& decision, Severity severity,
                  const Remedies& remedies);

/// Adds a library to the report's list of what the subject uses, unless its soname is listed.
void show(Examination& exam, const subject::Link& link);

/// Adds a binary's kernels to the subject's. NVIDIA's libraries are skipped, since they choose
/// among their own kernels at run time.
void add_kernels(Examination& exam, const subject::Linkage& binary);

/// Checks the libraries that a binary linked with softcu finds through softcu's search.
void check_relinked(Examination& exam, const subject::Binary& binary);

}  // namespace softcu::doctor
