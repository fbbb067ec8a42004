// Runs a program with an LD_AUDIT module, which logs each library that glibc's dynamic loader looks
// for.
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
  asked = 'A',   ///< The texts are the library's name, and the file that asks for it
  tried = 'T',   ///< The first text is a path that the loader tried
  opened = 'O',  ///< The first text is a path that the loader opened
};

struct AuditedRun {
  std::string problem;  ///< Why the program did not start; "" if it did
  int exit_code = 0;    ///< As in a shell: 128 plus the signal's number if a signal ended it
  std::string log;
};

/// The program shares this process's terminal, and an interrupt ends only the program.
AuditedRun run_audited(const base::Strings& command, const std::string& module,
                       bool output_to_stderr);

}  // namespace softcu::os
