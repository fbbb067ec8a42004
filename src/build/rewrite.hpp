// Rewrites a link so that it takes softcu in place of CUDA's libraries.
//
// Each library gives its place to static libraries of entry points and stand-ins. These stand
// there, so that they outrank the same libraries as before, and again after the last input, for the
// calls of later objects. The real library then comes last, with --as-needed. It stays among the
// dependencies only if the program uses something of it that softcu could not replace, such as a
// variable. So the program works either way, and the linker's result shows what was left.
#pragma once

#include <map>

#include "build/libraries.hpp"

namespace softcu::build {

struct Rewrite {
  base::Strings words;           ///< Empty if there is nothing to replace
  base::Strings real_libraries;  ///< More words, which put the real libraries last
  base::Strings anchors;  ///< More words, which take every stand-in whether or not it is called

  std::map<std::string, std::string>
      kept;                         ///< Sonames that stay as they were, each with the reason
  base::Strings fatal_when_absent;  ///< Sonames; see Replacement
};

/// `own_folder` holds softcu's archives.
Rewrite rewrite(const LinkCommand& command, const std::vector<LinkedLibrary>& libraries,
                const std::string& own_folder);

}  // namespace softcu::build
