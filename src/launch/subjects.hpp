// Reads the needs of the programs and packages that `softcu run` or `softcu env` serves, and
// describes the machine as they will see it.
#pragma once

#include "launch/launch.hpp"
#include "subject/needs.hpp"

namespace softcu::launch {

struct Subjects {
  discover::Machine machine;
  std::vector<subject::Needs> needs;
  bool has_program = false;
  base::Strings warnings;

  /// The needs of the program that is started; null if it could not be read.
  const subject::Needs* program() const { return has_program ? needs.data() : nullptr; }
};

/// Reads the program, whatever --for names and, if one of those is a Python, every package in that
/// Python's environment.
Result<Subjects> read_subjects(discover::Machine machine, const Options& options);

}  // namespace softcu::launch
