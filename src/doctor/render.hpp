// An examination as a screen of text and as JSON.
#pragma once

#include "doctor/examination.hpp"

namespace softcu::doctor {

/// Saved reports must stay readable. Adding a field keeps the number; any other change raises it.
constexpr unsigned schema = 1;

std::string_view severity_name(Severity severity);

Report render(const Examination& exam, const std::string& host, bool redact);

}  // namespace softcu::doctor
