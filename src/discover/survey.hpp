#pragma once

#include <list>
#include <optional>

#include "discover/installation.hpp"
#include "discover/inventory.hpp"
#include "discover/machine.hpp"
#include "discover/places.hpp"

namespace softcu::discover {

/// The inventory of a machine's disk. It reads only what it is asked about, and each thing once.
class Survey final : public Inventory {
 public:
  explicit Survey(Machine machine);

  const Candidates& candidates(const catalog::Entry& entry) override;
  Candidates providers(const Candidate& user, const catalog::Entry& entry) override;
  const std::string& missing_import(const Candidate& user, const Candidate& provider) override;
  const Candidates& loaded() override;
  const std::vector<Holding>& holdings() override;
  const base::Version& module_version() override;
  base::Strings gpu_models() override;
  ArmPlatform arm_platform() override;
  base::Version ask_driver(const Candidate& driver) override;
  std::string override_of(const catalog::Entry& entry) override;
  std::vector<const catalog::Entry*> overridden() override;
  std::string listed_wheel(const catalog::Entry& entry, int cuda_major) override;
  const base::Strings& remarks() override { return order_.remarks; }

  const Machine& machine() const { return machine_; }
  const std::list<Place>& places() const { return order_.places; }

 private:
  struct ImportCheck {
    const Candidate* user;
    const Candidate* provider;
    std::string missing;
  };

  Installation& installation_at(const std::string& root);
  Installation& installation_of(Place& place);
  Place& extra_place(const std::string& folder, Step step, std::string via);
  base::Strings folders_of(Place& place, catalog::Kind kind);
  void collect(Place& place, const catalog::Entry& entry, Candidates& found);
  void add(Place& place, const catalog::Entry& entry, const std::string& path, Candidates& found);
  void add_libraries(Place& place, const catalog::Entry& entry, const std::string& folder,
                     Candidates& found);
  void collect_override(const catalog::Entry& entry, const std::string& path, Candidates& found);
  void collect_from_system32(const catalog::Entry& entry, Candidates& found);
  void add_holdings(Place& place);

  Machine machine_;
  Folders folders_;
  SearchOrder order_;
  std::list<Place> extra_places_;
  std::list<Installation> installations_;
  std::list<Candidate> store_;
  std::list<std::pair<const catalog::Entry*, Candidates>> by_entry_;
  std::vector<const std::vector<LibraryFile>*> searched_;  ///< For the entry at hand
  std::list<ImportCheck> import_checks_;
  std::vector<std::pair<std::string, os::FileId>> loaded_files_;
  std::optional<Candidates> loaded_;
  std::optional<std::vector<Holding>> holdings_;
  std::optional<base::Version> module_version_;
  std::optional<ArmPlatform> arm_platform_;
};

}  // namespace softcu::discover
