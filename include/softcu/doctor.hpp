/// Examines the machine as `softcu doctor` does, for a library's own diagnostics.
#pragma once

#include <softcu/softcu.hpp>

namespace softcu::doctor {

enum class Severity { error, warning, note };

struct SOFTCU_ABI Finding {
  std::string id;  ///< Such as "driver-too-old"; docs/doctor.md lists them
  Severity severity = Severity::note;
  std::string message;
  std::string fix;  ///< May be empty
};

struct SOFTCU_ABI Options {
  /// A binary's path or a Python package's name, to check what it needs. It is only read.
  std::string subject;

  /// Whether to open the libraries, and to compile and run a kernel. That happens in child
  /// processes, so this process loads nothing and cannot be crashed by it.
  bool probes = true;
  int timeout_seconds = 30;  ///< For each probe

  /// The softcu command, which runs the probes. By default it is looked for beside this binary,
  /// then on PATH.
  std::vector<std::string> command;

  bool redact = false;  ///< Hides user and host names
};

struct SOFTCU_ABI Report {
  std::vector<Finding> findings;  ///< Worst first
  std::string text;               ///< Starts with the verdict
  std::string json;
};

/// Fails only if the subject cannot be found or read.
Result<Report> examine(const Options& options = {});

}  // namespace softcu::doctor
