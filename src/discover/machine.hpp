#pragma once

#include <string>

#include "base/text.hpp"
#include "base/version.hpp"
#include "os/environment.hpp"

namespace softcu::discover {

/// What a search starts from. Tests describe other machines with it.
struct Machine {
  /// Stands before every path that the system fixes, such as /etc/ld.so.cache.
  std::string root;

  os::Environment environment;
  base::Strings program_paths;  ///< From softcu::configure
  base::Strings python_path;    ///< sys.path; empty outside Python
  base::Strings loaded;         ///< The shared objects that the process holds, or is about to
  std::string binary;           ///< The file that holds softcu
  base::Strings search_path;    ///< That file's RUNPATH
  std::string executable;
  std::string system_folder;  ///< Windows' System32

  /// What an earlier search has left, from Folders::to_keep.
  std::string kept_listings;

  /// Files that looked sound but would not load, each with the dynamic loader's reason.
  std::vector<std::pair<std::string, std::string>> broken;

  /// Loads a driver and asks for its CUDA version. Null where that must not be done.
  base::Version (*ask_driver)(const std::string& path) = nullptr;
};

}  // namespace softcu::discover
