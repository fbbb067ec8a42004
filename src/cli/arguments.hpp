// Parses a command's flags and operands.
#pragma once

#include <softcu/softcu.hpp>

#include "base/text.hpp"

namespace softcu::cli {

struct Arguments {
  base::Strings operands;
  base::Strings rest;  ///< What follows "--"
  Query query;
  bool json = false;
  bool help = false;
  bool redact = false;
  bool no_probes = false;
  bool all = false;
  bool watch = false;
  bool framed = false;
  bool no_bridges = false;
  bool toolkit = false;
  bool alias_cuda = false;
  bool dry_run = false;
  bool list = false;
  bool undo = false;
  base::Strings subjects;   ///< From --for
  base::Strings libraries;  ///< From --library
  int timeout = 0;
  base::Strings own_command;  ///< The command line that starts softcu again, for a probe
  std::string arch;
  std::string output;
  base::Strings compiler_flags;
};

/// `allowed` lists the command's flags, separated by spaces. With `operand_ends_flags`, the first
/// operand and every word after it go into `rest`, since they are another program's command line.
Result<Arguments> parse_arguments(const base::Strings& words, std::string_view allowed,
                                  bool operand_ends_flags);

}  // namespace softcu::cli
