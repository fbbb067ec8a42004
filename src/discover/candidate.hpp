// The files that a search finds, and the folders that it finds them in.
#pragma once

#include "catalog/majors.hpp"
#include "discover/reasons.hpp"
#include "os/files.hpp"

namespace softcu::discover {

/// The steps of the search order, best first.
enum class Tier {
  override_variable,
  program,
  softcu_path,
  beside_binary,
  wheels,
  conda,
  library_path,
  cuda_variable,
  system,
  last_resort,  ///< The rest of an installation that a better tier has only touched
};

/// A folder that the search order leads to.
struct SearchDir {
  std::string folder;
  os::FileId id;
  Tier tier = Tier::system;
  std::string via;   ///< How the search got there, such as "LD_LIBRARY_PATH"
  int rank = 0;      ///< Lower is better. All of the system's folders have the same.
  std::string root;  ///< Of the installation that the folder is in, with links followed

  std::string given_root;  ///< The same, as the search came to it

  enum class Scope { installation, folder, programs };
  Scope scope = Scope::installation;  ///< What is searched at this rank

  int preference = 0;  ///< How strongly the system points here
  bool on_loader_path = false;
};

/// See arm.hpp.
enum class ArmPlatform { unknown, server, jetson };

/// A file, or a folder of headers, that has a component's name.
struct Candidate {
  const catalog::Entry* entry = nullptr;
  const SearchDir* dir = nullptr;
  std::string path;
  std::string real_folder;
  os::FileId id;

  base::Version version;
  int cuda_major = 0;  ///< 0 if it is not known, or if it serves every major
  std::string source;
  std::string wheel;  ///< The wheel that it came in, if any
  bool loaded = false;

  bool is_wsls = false;  ///< A part of WSL's driver, which is a thin layer over Windows' own

  /// For a forward-compatibility driver that says so in its note, the kernel modules' branches that
  /// it runs on, and the brands of GPU, as NVML numbers them.
  std::vector<int> compat_branches;
  std::vector<int> compat_brands;

  Rejection rejection;  ///< For what is wrong with the file itself
  Warning warning;      ///< Where it seems to be for the other kind of Arm machine

  std::string soname;    ///< On Windows the file's name, in small letters
  base::Strings needed;  ///< Sonames, of CUDA's libraries and others
  base::Strings search_path;
  bool has_rpath = false;  ///< The search path is an RPATH, not a RUNPATH

  /// CUDA's or ROCm's, whichever it belongs to; 0 if that is not known.
  int stack_major() const {
    return catalog::stack_of(*entry).is_self_contained ? version[0] : cuda_major;
  }
};

using Candidates = std::vector<const Candidate*>;

/// The libraries of one CUDA major that a folder has, going by names alone.
struct InstalledMajor {
  const SearchDir* dir = nullptr;
  int cuda_major = 0;
  base::Version release;
  std::vector<const catalog::Entry*> libraries;
};

}  // namespace softcu::discover
