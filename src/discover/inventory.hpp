// What is on a machine, as the resolver sees it.
#pragma once

#include <string>
#include <vector>

#include "base/version.hpp"
#include "catalog/catalog.hpp"
#include "os/files.hpp"

namespace softcu::discover {

/// The steps of the search order, best first.
enum class Step {
  override_variable,
  program,
  softcu_path,
  beside_binary,
  wheels,
  conda,
  library_path,
  cuda_variable,
  system,
  last_resort,  ///< The rest of an installation that a better step has only touched
};

/// A folder that the search order leads to.
struct Place {
  std::string folder;
  os::FileId id;
  Step step = Step::system;
  std::string via;   ///< How the search got there, such as "LD_LIBRARY_PATH"
  int rank = 0;      ///< Lower is better. All of the system's places have the same.
  std::string root;  ///< Of the installation that the folder is in, with links followed

  std::string given_root;  ///< The same, as the search came to it

  enum class Reach { installation, folder, programs };
  Reach reach = Reach::installation;  ///< What is searched at this rank

  int preference = 0;  ///< How strongly the system points here
  bool linker_looks_here = false;
};

/// See arm.hpp.
enum class ArmPlatform { unknown, server, jetson };

enum class Flaw { none, wrong_processor, stub, mislabelled, damaged, truncated, unloadable };

/// A file, or a folder of headers, that has a component's name.
struct Candidate {
  const catalog::Entry* entry = nullptr;
  const Place* place = nullptr;
  std::string path;
  std::string real_folder;
  os::FileId id;

  base::Version version;
  int cuda_major = 0;  ///< 0 if it is not known, or if it serves every major
  std::string source;
  std::string wheel;  ///< The wheel that it came in, if any
  bool loaded = false;

  Flaw flaw = Flaw::none;
  std::string flaw_text;  ///< Completes "the file ..."

  /// Completes "the file ..." where it seems to be for the other kind of Arm machine.
  std::string misfit;

  std::string soname;    ///< On Windows the file's name, in small letters
  base::Strings needed;  ///< Sonames, of CUDA's libraries and others
  base::Strings search_path;
  bool has_rpath = false;  ///< The search path is an RPATH, not a RUNPATH
};

using Candidates = std::vector<const Candidate*>;

/// The libraries of one CUDA major that a place has, going by names alone.
struct Holding {
  const Place* place = nullptr;
  int cuda_major = 0;
  base::Version release;
  std::vector<const catalog::Entry*> libraries;
};

/// Candidates stay valid as long as their inventory.
class Inventory {
 public:
  virtual ~Inventory() = default;

  /// In the order of their places, each file once. With an override, just what that names.
  virtual const Candidates& candidates(const catalog::Entry& entry) = 0;

  /// The candidates, then the copies that only `user` leads to: beside it, or on its RUNPATH.
  virtual Candidates providers(const Candidate& user, const catalog::Entry& entry) = 0;

  /// A symbol that `user` imports from `provider`'s library and `provider` lacks; "" if none.
  virtual const std::string& missing_import(const Candidate& user, const Candidate& provider) = 0;

  /// The known libraries that the process holds.
  virtual const Candidates& loaded() = 0;

  virtual const std::vector<Holding>& holdings() = 0;

  /// The version of NVIDIA's kernel module; empty if it is not loaded.
  virtual const base::Version& module_version() = 0;
  virtual base::Strings gpu_models() = 0;
  virtual ArmPlatform arm_platform() = 0;

  /// The newest CUDA that a driver says it runs; empty if it cannot be asked.
  virtual base::Version ask_driver(const Candidate& driver) = 0;

  /// The value of an entry's override variable; "" if it is unset.
  virtual std::string override_of(const catalog::Entry& entry) = 0;

  virtual std::vector<const catalog::Entry*> overridden() = 0;

  /// A wheel that pip lists, and that should hold the entry; "" if none.
  virtual std::string listed_wheel(const catalog::Entry& entry, int cuda_major) = 0;

  /// Settings that were ignored, and why.
  virtual const base::Strings& remarks() = 0;
};

}  // namespace softcu::discover
