// Sums the findings up as one answer to "will this run here?".
//
// The verdict must claim no more than was checked, so it also lists what was not. For a machine,
// any error means "cannot-run". For a subject, only errors and the findings that hinder it count,
// and the first of these rules that applies decides:
//
//  1. "cannot-run": there is an error that no known command cures.
//  2. "runs-after-command": some findings have a cure, and the verdict gives the commands.
//  3. "unknown": a hindrance remains, a watched command failed for no reason that was seen, or the
//     subject is not known to use CUDA.
//  4. "runs".
#pragma once

#include "doctor/examination.hpp"

namespace softcu::doctor {

struct Verdict {
  std::string_view outcome;  ///< "runs", "runs-after-command", "cannot-run" or "unknown"
  std::string text;
  std::string command{};
  base::Strings not_checked{};
};

/// The findings must be sorted worst first.
Verdict verdict_of(const Examination& exam);

}  // namespace softcu::doctor
