// An examination as a screen of text and as JSON.
#pragma once

#include "doctor/examination.hpp"

namespace softcu::doctor {

/// Saved reports must stay readable. Adding a field keeps the number; any other change raises it.
constexpr unsigned schema = 1;

std::string_view severity_name(Severity severity);

/// With a subject, the text leaves out what does not concern it, unless `shows_all`.
Report render(Examination& exam, const std::string& host, bool redact, bool shows_all = false);

}  // namespace softcu::doctor
