/// @file
/// Runs the checks of `softcu doctor`, so that your program can show them in its own diagnostics.
#pragma once

#include <softcu/softcu.hpp>

namespace softcu::doctor {

/// How serious a finding is.
enum class Severity {
  error,    ///< It stops CUDA, or the program that was examined, from working.
  warning,  ///< It stops a part of that program, or affects programs that do not use softcu.
  note,     ///< It concerns something that nothing is known to need.
};

/// One problem or fact that the checks have found.
struct SOFTCU_ABI Finding {
  /// A stable identifier, such as "driver-too-old". docs/doctor.md lists them all.
  std::string id;
  /// How serious it is.
  Severity severity = Severity::note;
  /// What was found, in words for the user.
  std::string message;
  /// A command or advice that may fix it, or "" if none is known.
  std::string fix;
};

/// What to examine, and how.
struct SOFTCU_ABI Options {
  /// The path of a binary or the name of a Python package, whose needs are then checked too. Its
  /// files are read, and never run. With "", only the machine is examined.
  std::string subject;

  /// Whether to run the probes, which open the libraries, and compile and run a kernel. They run in
  /// child processes, so this process loads nothing, and a broken library cannot crash it.
  bool probes = true;
  /// The time limit for each probe.
  int timeout_seconds = 30;

  /// The command line that starts the `softcu` command, which runs the probes. If it is empty,
  /// softcu looks beside this binary and then on `PATH`, and skips the probes if it finds nothing.
  std::vector<std::string> command;

  /// Whether to hide user and host names in the report.
  bool redact = false;
};

/// The result of an examination, in three forms.
struct SOFTCU_ABI Report {
  std::vector<Finding> findings;  ///< The findings, with the most serious first.
  std::string text;               ///< What `softcu doctor` prints. It starts with the verdict.
  std::string json;               ///< What `softcu doctor --json` prints.
};

/// Examines the machine, and the program or package in Options::subject if there is one.
/// @return The report, also when CUDA is broken or absent. The result is an Error only if the
///     program or package cannot be found or read.
Result<Report> examine(const Options& options = {});

}  // namespace softcu::doctor
