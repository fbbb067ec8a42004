#pragma once

#include <list>
#include <optional>

#include "discover/candidate.hpp"
#include "discover/installation.hpp"
#include "discover/machine.hpp"
#include "discover/search_order.hpp"

namespace softcu::discover {

/// What is on a machine's disk. It reads only what it is asked about, and each thing once.
/// Candidates stay valid as long as their index.
class CandidateIndex {
 public:
  explicit CandidateIndex(Machine machine);

  /// In search order, each file once. With an override, just what that names.
  const Candidates& candidates(const catalog::Entry& entry);

  /// The candidates, then the copies that only `user` leads to: beside it, or on its RUNPATH.
  Candidates providers(const Candidate& user, const catalog::Entry& entry);

  /// A symbol that `user` imports from `provider`'s library and `provider` lacks; "" if none.
  const std::string& missing_import(const Candidate& user, const Candidate& provider);

  static bool exports(const Candidate& library, std::string_view symbol);

  /// The known libraries that the process holds.
  const Candidates& loaded();

  const std::vector<InstalledMajor>& installed_majors();

  /// The version of NVIDIA's kernel module; empty if it is not loaded.
  const base::Version& module_version();
  base::Strings gpu_models() const;

  /// Those that are known without starting the driver. None if a variable may hide some GPUs.
  std::vector<int> gpu_architectures() const;
  ArmPlatform arm_platform();

  /// The value of an entry's override variable; "" if it is unset.
  std::string override_of(const catalog::Entry& entry) const;
  std::vector<const catalog::Entry*> overridden() const;

  /// A wheel that pip lists, and that should hold the entry; "" if none.
  std::string listed_wheel(const catalog::Entry& entry, int cuda_major);

  /// About settings that were ignored.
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
  // Each is made when it is first needed, so a library that is named outright touches no folder.
  std::optional<SearchOrder> order_;
  std::optional<SearchOrder> order_for_driver_;
  bool has_program_folders_ = false;
  std::list<SearchDir> extra_dirs_;
  std::list<Installation> installations_;
  std::list<Candidate> store_;
  std::list<std::pair<const catalog::Entry*, Candidates>> by_entry_;
  std::vector<const std::vector<LibraryFile>*> searched_;  ///< For the entry at hand
  std::list<ImportCheck> import_checks_;
  std::vector<std::pair<std::string, os::FileId>> loaded_files_;
  std::optional<Candidates> loaded_;
  std::optional<std::vector<InstalledMajor>> installed_majors_;
  std::optional<base::Version> module_version_;
  std::optional<ArmPlatform> arm_platform_;
};

}  // namespace softcu::discover
