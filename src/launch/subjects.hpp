// Whose needs a launch serves, and the machine as they will see it.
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

/// The program, the subjects that were named, and for a Python every package in its environment.
Result<Subjects> read_subjects(discover::Machine machine, const Options& options);

}  // namespace softcu::launch
