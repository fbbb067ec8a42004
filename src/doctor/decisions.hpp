// Puts a plan's decisions into findings, so that the advice is what `run` and `fix` then do.
#pragma once

#include "doctor/examination.hpp"
#include "subject/plan.hpp"
#include "subject/requirements.hpp"

namespace softcu::doctor {

/// What the advice for one subject goes by.
struct Remedies {
  std::string command;  ///< Carries the plan out

  /// Whether it would find a wheel by itself, once that is installed.
  bool finds_wheels = false;

  /// What it demands of the wheels' versions, strongest first.
  subject::Requirements requirements{};
};

/// A copy that is no fault of the machine is still the wrong one for a subject that cannot use it.
std::string_view finding_id_for_subject(const Rejection& rejection);

/// For a library that the subject does not get, or gets in a copy that will not do.
/// `decision.subject` is the name to call it by. A warning hinders the subject.
void report_unmet(Examination& exam, const subject::Decision& decision, Severity severity,
                  const Remedies& remedies);

/// Lists a library among the subject's, unless its soname is there already.
void show(Examination& exam, const subject::Link& link);

/// Adds a binary's kernels to the subject's. NVIDIA's libraries choose among their own themselves.
void add_kernels(Examination& exam, const subject::Linkage& binary);

/// For the libraries that a binary leaves to the softcu inside it.
void check_relinked(Examination& exam, const subject::Binary& binary);

}  // namespace softcu::doctor
