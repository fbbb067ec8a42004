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
  bool fix_switch = false;  ///< Any of those of `fix`, which only the Python package acts on
  base::Strings subjects;   ///< From --for
  base::Strings libraries;  ///< From --library
  int timeout = 0;
  base::Strings own_command;  ///< Starts this command again
  std::string arch;
  std::string output;
  base::Strings compiler_flags;
};

/// `allowed` lists the command's flags, separated by spaces. With `operand_ends_flags`, all from
/// the first operand on goes into `rest`.
Result<Arguments> parse_arguments(const base::Strings& words, std::string_view allowed,
                                  bool operand_ends_flags);

}  // namespace softcu::cli
