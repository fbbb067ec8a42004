// Rewrites a link command so that it takes softcu in place of CUDA's libraries.
//
// The command does not show what the program uses of a library, and some things, such as variables
// and C++ functions, cannot be replaced. So the link is arranged for the linker to decide:
//
//  1. Each CUDA library is replaced by static libraries of entry points and stand-ins
//     (replacement.hpp). These take its position, and so keep its precedence over other libraries.
//  2. Those archives are repeated after the program's last input, for calls from later objects.
//  3. The real library goes last, under --as-needed. It remains a dependency only if the program
//     uses something that softcu did not replace.
//
// The program works either way, and outcome.hpp reads the result to report what was left.
#pragma once

#include <map>

#include "build/libraries.hpp"

namespace softcu::build {

struct Rewrite {
  base::Strings words;           ///< Empty if there is nothing to replace
  base::Strings real_libraries;  ///< Words to append, which add the real libraries last
  base::Strings anchors;         ///< Words to append instead for mold, which force the stand-ins in

  std::map<std::string, std::string>
      kept;                         ///< Sonames that stay as they were, each with the reason
  base::Strings fatal_when_absent;  ///< See `Replacement::is_fatal_when_absent`
};

/// `own_folder` holds softcu's archives.
Rewrite rewrite(const LinkCommand& command, const std::vector<LinkedLibrary>& libraries,
                const std::string& own_folder);

}  // namespace softcu::build
