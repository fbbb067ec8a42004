// Why a candidate is passed over, in words for the user.
#pragma once

#include <string>

#include "base/range.hpp"
#include "discover/candidate_index.hpp"

namespace softcu::resolve {

using discover::Candidate;
using discover::Candidates;

/// A later reason tells more about why a search failed, and is reported before an earlier one.
enum class Reason {
  none,
  wrong_processor,
  stub,
  wrong_soname,
  wrong_major,
  unusable_major,
  driver_too_old,
  too_old,
  wsl_shadowed,
  compat_driver,
  module_mismatch,
  damaged,
  at_odds,
  companion_missing,
  dependency_missing,
  dependency_too_old,
};

struct Rejection {
  Reason reason = Reason::none;
  std::string text;  ///< Completes "the candidate ..."
  std::string fix;

  explicit operator bool() const { return reason != Reason::none; }
};

std::string major_text(int major);

/// Such as "cusparse 12.5.8 (wheel nvidia-cusparse-cu12)".
std::string describe(const Candidate& candidate);

/// Such as "/opt/cuda-12.1/lib64 (LD_LIBRARY_PATH)".
std::string whereabouts(const Candidate& candidate);

/// How to get a component for a CUDA major, or for any if that is 0.
std::string install_advice(const catalog::Entry& entry, int major);

std::string reinstall_wheel(const std::string& name, const base::Version& version);
std::string reinstall_advice(const Candidate& candidate);

/// How to keep a candidate from being found.
std::string removal_advice(const Candidate& candidate);

/// What is wrong with the file itself.
Rejection flaw_rejection(const Candidate& candidate);

/// For a candidate that cannot share the process with a library that is loaded.
Rejection clash_rejection(const Candidate& loaded);

/// A soname whose number is not known is within any bounds.
bool is_within(std::string_view soname, base::Range numbers);
Rejection soname_rejection(const Candidate& candidate, base::Range numbers);

/// `minimum` may be empty.
Rejection version_rejection(const Candidate& candidate, const base::Version& minimum);

}  // namespace softcu::resolve
