// Carries out a plan (subject/plan.hpp) for `softcu run` and `softcu env`. The program knows
// nothing of softcu, so the chosen libraries reach it through the dynamic loader's search path.
#pragma once

#include <softcu/softcu.hpp>

#include "base/text.hpp"
#include "os/environment.hpp"

namespace softcu::launch {

struct Options {
  std::string program;     ///< The file that will run, or "" if that is not known
  base::Strings subjects;  ///< Other programs and packages that it will start or import
  int cuda_major = 0;
  bool allows_bridges = true;
};

struct Environment {
  os::Environment::Variables variables;  ///< Only those that must change
  base::Strings bridges;                 ///< One sentence for each bridge that will be used
  base::Strings warnings;
};

Result<Environment> prepare(const Options& options);

}  // namespace softcu::launch
