// The command line of GNU ld and of the linkers that imitate it: gold, lld and mold.
#pragma once

#include "base/text.hpp"

namespace softcu::build {

/// A file that the link reads, named by its path or with -l.
struct Input {
  std::size_t first = 0;  ///< The index of its first word. "-l cublas" has two words.
  std::size_t count = 1;
  std::string path;  ///< "" for an -l that was not found
  bool as_needed = false;
};

struct LinkCommand {
  base::Strings words;  ///< The arguments, with response files expanded
  bool had_response_file = false;
  std::vector<Input> inputs;
  std::string output = "a.out";
  base::Strings wrapped;  ///< The symbols of --wrap

  /// False for -r and for a static program. Neither result can open a library.
  bool is_dynamic = true;
};

/// A word that is not understood is kept as it is, and so is a response file that cannot be read.
LinkCommand parse_link_command(const base::Strings& arguments);

base::Strings words_of_response_file(std::string_view text);
std::string response_file_of(const base::Strings& words);

}  // namespace softcu::build
