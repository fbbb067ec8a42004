// What takes the place of one of CUDA's libraries in a link.
#pragma once

#include <softcu/softcu.hpp>

#include "build/libraries.hpp"

namespace softcu::build {

struct Replacement {
  base::Strings archives;  ///< The stand-ins, then the table's entry points if there are any
  std::string anchor;      ///< See `anchor_of` in stand_in_object.hpp
  base::Strings options;   ///< For the linker

  /// No failure status is known, so a call without the library ends the program.
  bool is_fatal_when_absent = false;

  bool is_complete = true;  ///< False if the library also has C++ functions or variables
};

/// `own_folder` holds softcu's archives. `major` is the CUDA major of the link as a whole, or 0 if
/// unknown. An error says why the library cannot be replaced, and completes "it stays because ...".
Result<Replacement> replacement_for(const LinkedLibrary& library, int major,
                                    const std::string& own_folder);

}  // namespace softcu::build
