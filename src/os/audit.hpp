// Runs a program while glibc's loader tells an audit module of each library that it looks for.
#pragma once

#include <cstddef>
#include <string>

#include "base/text.hpp"

namespace softcu::os {

/// Names the file that the module appends to.
constexpr const char* audit_log_variable = "SOFTCU_WATCH_LOG";

/// The module stops writing once the log is this large.
constexpr std::size_t largest_audit_log = std::size_t{64} << 20U;

/// The first letter of a record in the log. The process number and two texts follow, each of which
/// ends with a zero byte.
enum class AuditEvent : char {
  asked = 'A',   ///< The name, and the file that asks
  tried = 'T',   ///< A path
  opened = 'O',  ///< A path
};

struct AuditedRun {
  std::string problem;  ///< Why it did not start
  int exit_code = 0;    ///< As a shell gives it: 128 plus the signal that ended it
  std::string log;
};

/// The program shares this process's terminal, and an interrupt ends only the program.
AuditedRun run_audited(const base::Strings& command, const std::string& module,
                       bool output_to_stderr);

}  // namespace softcu::os
