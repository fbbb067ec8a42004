#pragma once

#include <string>

#include "base/text.hpp"
#include "base/version.hpp"
#include "os/environment.hpp"

namespace softcu::discover {

/// The inputs of a search: the environment, and facts about this process. Tests fill one in to
/// describe another machine.
struct Machine {
  /// A prefix for the system's fixed paths, such as /etc/ld.so.cache; "" on a real machine.
  std::string root;

  os::Environment environment;
  base::Strings program_paths;  ///< From softcu::configure
  base::Strings python_path;    ///< sys.path; empty outside Python
  base::Strings loaded;         ///< The shared objects that are loaded, or about to be
  std::string binary;           ///< The file that holds softcu
  base::Strings search_path;    ///< That file's RUNPATH
  std::string executable;
  std::string system_folder;  ///< Windows' System32

  /// The cached folder listings of an earlier search, from Folders::to_keep.
  std::string kept_listings;

  /// Files that looked sound but would not load, each with the dynamic loader's reason.
  std::vector<std::pair<std::string, std::string>> broken;

  /// Loads a driver and asks for its CUDA version. It is null where no driver may be loaded, as in
  /// the doctor, which must survive a driver that crashes.
  base::Version (*ask_driver)(const std::string& path) = nullptr;
};

}  // namespace softcu::discover
