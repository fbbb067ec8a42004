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
  last_resort,  ///< The rest of an installation of which one file is loaded or named
};

/// One folder in the search order.
struct SearchDir {
  std::string folder;
  os::FileId id;
  Tier tier = Tier::system;
  std::string via;   ///< How the search got there, such as "LD_LIBRARY_PATH"
  int rank = 0;      ///< Lower is better. All of the system's folders share one rank.
  std::string root;  ///< The root of the installation that holds the folder, links resolved

  std::string given_root;  ///< That root as the search reached it, links not resolved

  enum class Scope { installation, folder, programs };
  /// Whether to search the folder's whole installation, treat the folder itself as the root, or
  /// look in it only for programs.
  Scope scope = Scope::installation;

  int preference = 0;  ///< Breaks ties within a rank. The toolkit of nvcc on PATH has the highest.
  bool on_loader_path = false;
};

/// The two kinds of Arm machine that CUDA is built for; see arm.hpp.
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

  bool is_wsls = false;  ///< Whether it belongs to WSL's driver, a thin layer over the Windows one

  /// From the ELF note of a forward-compatibility driver: the kernel module branches that it runs
  /// on, and the GPU brands that it supports, in NVML's numbering. Both are empty for any other
  /// file.
  std::vector<int> compat_branches;
  std::vector<int> compat_brands;

  Rejection rejection;  ///< A fault in the file itself, whatever was asked for
  Warning warning;      ///< Set if it seems to be built for the other kind of Arm machine

  std::string soname;    ///< On Windows, the file name in lower case
  base::Strings needed;  ///< The sonames that it links to, whether CUDA's or not
  base::Strings search_path;
  bool has_rpath = false;  ///< Whether search_path is an RPATH, as opposed to a RUNPATH

  /// Its CUDA major, or for one of AMD's libraries its ROCm major; 0 if that is not known.
  int stack_major() const {
    return catalog::stack_of(*entry).is_self_contained ? version[0] : cuda_major;
  }
};

using Candidates = std::vector<const Candidate*>;

/// The libraries of one CUDA major that a search folder offers, judged without opening them.
struct InstalledMajor {
  const SearchDir* dir = nullptr;
  int cuda_major = 0;
  base::Version release;
  std::vector<const catalog::Entry*> libraries;
};

}  // namespace softcu::discover
