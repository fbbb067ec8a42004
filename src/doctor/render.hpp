// Renders an examination as text and as JSON.
#pragma once

#include "doctor/examination.hpp"

namespace softcu::doctor {

/// The version of the JSON report's format. Adding a field keeps the number; any other change
/// raises it. Reports that were saved with an earlier number must stay readable.
constexpr unsigned schema = 1;

std::string_view severity_name(Severity severity);

/// With a subject, the text leaves out what does not concern it, unless `shows_all`.
Report render(Examination& exam, const std::string& host, bool redact, bool shows_all = false);

}  // namespace softcu::doctor
