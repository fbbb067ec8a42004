#pragma once

#include <string>

#include "base/text.hpp"

namespace softcu::subject {

/// What the dynamic loader reads from one file in order to find its libraries.
struct Linkage {
  std::string path;
  std::string soname;
  base::Strings needed;
  base::Strings delay_loaded;  ///< Windows loads these at their first call

  /// The RPATH or RUNPATH, unexpanded, since $ORIGIN depends on the path that the file is opened
  /// by.
  std::string search_path;
  bool is_runpath = false;             ///< The search path is a RUNPATH, not an RPATH
  bool skips_default_folders = false;  ///< It was linked with -z nodefaultlib
};

}  // namespace softcu::subject
