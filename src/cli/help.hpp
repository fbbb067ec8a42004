// The text of `softcu --help`, and of each command's own --help.
#pragma once

#include <string_view>

namespace softcu::cli::help {

// Each text starts with its usage lines, which an empty line ends.
extern const std::string_view overview, find, explain, list, compile, run, env, build, fix, doctor,
    compare;

/// The usage lines of one of the texts above.
inline std::string_view usage_in(std::string_view text) {
  return text.substr(0, text.find("\n\n") + 1);
}

}  // namespace softcu::cli::help
