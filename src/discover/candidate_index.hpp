#pragma once

#include <list>
#include <optional>

#include "discover/candidate.hpp"
#include "discover/installation.hpp"
#include "discover/machine.hpp"
#include "discover/search_order.hpp"

namespace softcu::discover {

/// Finds the copies of each component on a machine. It is lazy: it reads only the folders and files
/// that a question needs, and remembers the answers. Candidates stay valid as long as their index.
class CandidateIndex {
 public:
  explicit CandidateIndex(Machine machine);

  /// Every copy of a component, in search order, each file once. If the component's override
  /// variable is set, only what the variable names.
  const Candidates& candidates(const catalog::Entry& entry);

  /// The copies that could serve as a dependency of `user`: the entry's candidates, then any others
  /// that lie on `user`'s RUNPATH or beside it.
  Candidates providers(const Candidate& user, const catalog::Entry& entry);

  /// A symbol that `user` expects from `provider`, but that this copy does not export; "" if none.
  const std::string& missing_import(const Candidate& user, const Candidate& provider);

  static bool exports(const Candidate& library, std::string_view symbol);

  /// The catalog's libraries that are loaded in this process.
  const Candidates& loaded();

  const std::vector<InstalledMajor>& installed_majors();

  /// The version of NVIDIA's kernel module; empty if it is not loaded.
  const base::Version& module_version();
  base::Strings gpu_models() const;

  /// The GPUs' architectures, as far as they are known without starting the driver. Empty if
  /// CUDA_VISIBLE_DEVICES is set, since it may hide some GPUs.
  std::vector<int> gpu_architectures() const;
  ArmPlatform arm_platform();

  /// The value of an entry's override variable; "" if it is unset.
  std::string override_of(const catalog::Entry& entry) const;
  std::vector<const catalog::Entry*> overridden() const;

  /// An installed wheel whose RECORD lists the entry's file, as name==version; "" if there is none.
  std::string listed_wheel(const catalog::Entry& entry, int cuda_major);

  /// Warnings about settings that the search ignored, such as a CUDA_HOME that is not a folder.
  const Warnings& warnings() { return order().warnings; }

  const Machine& machine() const { return machine_; }
  const std::list<SearchDir>& dirs() { return order().dirs; }
  const Folders& folders() const { return folders_; }

 private:
  struct ImportCheck {
    const Candidate* user;
    const Candidate* provider;
    std::string missing;
  };

  SearchOrder& order();
  SearchOrder& order_for(const catalog::Entry& entry);
  bool is_wsls_driver(const Candidate& candidate, const std::string& real_file);
  Installation& installation_at(const std::string& root);
  Installation& installation_of(SearchDir& dir);
  SearchDir& extra_dir(const std::string& folder, Tier tier, std::string via);
  base::Strings folders_of(SearchDir& dir, catalog::Kind kind);
  void collect(SearchDir& dir, const catalog::Entry& entry, Candidates& found);
  void add(SearchDir& dir, const catalog::Entry& entry, const std::string& path, Candidates& found);
  void add_libraries(SearchDir& dir, const catalog::Entry& entry, const std::string& folder,
                     Candidates& found);
  void collect_override(const catalog::Entry& entry, const std::string& path, Candidates& found);
  void collect_from_system32(const catalog::Entry& entry, Candidates& found);
  void add_installed_majors(SearchDir& dir);

  Machine machine_;
  Folders folders_;
  // Each is built on first use, so a search that an override variable answers need not build one.
  std::optional<SearchOrder> order_;
  std::optional<SearchOrder> order_for_driver_;
  bool has_program_folders_ = false;
  std::list<SearchDir> extra_dirs_;
  std::list<Installation> installations_;
  std::list<Candidate> store_;
  std::list<std::pair<const catalog::Entry*, Candidates>> by_entry_;
  /// The folders already searched for the current entry.
  std::vector<const std::vector<LibraryFile>*> searched_;
  std::list<ImportCheck> import_checks_;
  std::vector<std::pair<std::string, os::FileId>> loaded_files_;
  std::optional<Candidates> loaded_;
  std::optional<std::vector<InstalledMajor>> installed_majors_;
  std::optional<base::Version> module_version_;
  std::optional<ArmPlatform> arm_platform_;
};

}  // namespace softcu::discover
