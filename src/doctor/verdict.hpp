// The answer to "will this run here?".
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
