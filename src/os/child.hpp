#pragma once

#include <string>

#include "base/text.hpp"

namespace softcu::os {

struct ChildResult {
  enum class End { exited, crashed, timed_out, not_started };

  End end = End::not_started;
  std::string detail;  ///< The signal's or the exception's name, or why it did not start
  std::string output;  ///< The start of stdout and stderr together
};

/// Runs a program by its path, with no input. When the time is up it is killed, with its children.
ChildResult run_child(const base::Strings& command, int seconds);

std::string host_name();

}  // namespace softcu::os
