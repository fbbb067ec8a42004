#include "discover/search_order.hpp"

#include "binary/elf.hpp"
#include "discover/conda.hpp"
#include "discover/system.hpp"
#include "discover/toolkit.hpp"
#include "discover/wheels.hpp"
#include "os/path.hpp"
#include "os/platform.hpp"

namespace softcu::discover {
namespace {

using Scope = SearchDir::Scope;

class OrderBuilder {
 public:
  OrderBuilder(Folders& folders, const Machine& machine) : folders_(folders), machine_(machine) {}

  SearchOrder build() {
    for (const std::string& path : machine_.program_paths) {
      add_given(path, Tier::program, program_paths);
    }
    for (const auto path : list("SOFTCU_PATH")) add_given(path, Tier::softcu_path, "SOFTCU_PATH");
    add_beside_binary();
    for (const std::string& folder : site_packages_of(folders_, machine_)) {
      add(folder, Tier::wheels, "site-packages");
    }
    for (const std::string& prefix : conda_prefixes(machine_)) add(prefix, Tier::conda, "conda");
    for (const auto folder : list(os::library_path_variable)) {
      if (base::has_text(folder, launch_folder)) continue;
      mark_on_loader_path(add(os::tidy(folder), Tier::library_path, os::library_path_variable));
    }
    add_cuda_variables();
    add_system();
    add_last_resorts();
    return std::move(order_);
  }

 private:
  std::vector<std::string_view> list(std::string_view variable) {
    auto folders = os::path_list(machine_.environment.get(variable));
    if (folders.size() > most_listed_folders) {
      const bool is_known =
          std::any_of(order_.warnings.begin(), order_.warnings.end(),
                      [&](const Warning& each) { return each.variable == variable; });
      if (!is_known)
        order_.warnings.push_back({Warning::list_too_long, nullptr, nullptr, "", variable});
      folders.resize(most_listed_folders);
    }
    return folders;
  }

  /// Null if it is no folder. A relative path is none, as it would search the working directory.
  SearchDir* add(const std::string& folder, Tier tier, std::string_view via,
                 Scope scope = Scope::installation) {
    const os::FileStatus status = os::is_absolute(folder) ? os::status(folder) : os::FileStatus();
    if (status.kind != os::FileStatus::Kind::folder) return nullptr;
    for (SearchDir& known : order_.dirs) {
      if (known.id == status.id && (known.scope == scope || known.scope == Scope::installation)) {
        return &known;
      }
    }
    if (order_.dirs.empty() || tier != Tier::system || order_.dirs.back().tier != tier) ++rank_;
    SearchDir& dir = order_.dirs.emplace_back();
    dir.folder = folder;
    dir.id = status.id;
    dir.tier = tier;
    dir.via = via;
    dir.rank = rank_;
    dir.scope = scope;
    return &dir;
  }

  void add_toolkits(const std::string& root, Tier tier, std::string_view via, int preference = 0) {
    base::Strings roots = hpc_sdk_toolkits(folders_, root);
    if (roots.empty()) roots.push_back(root);
    for (const std::string& toolkit : roots) prefer(add(toolkit, tier, via), preference);
  }

  /// A path that someone set on purpose, so that ignoring it deserves a warning.
  void add_given(std::string_view value, Tier tier, std::string_view via) {
    std::string path = clean_path(value);
    if (path.empty()) return;
    if (os::is_absolute(path) && os::is_file(path)) path = os::parent(path);
    if (os::is_absolute(path) && os::is_folder(path)) {
      add_toolkits(path, tier, via);
    } else {
      order_.warnings.push_back(
          {os::is_absolute(path) ? Warning::not_a_folder : Warning::not_absolute, nullptr, nullptr,
           path, tier == Tier::program ? "" : via});
    }
  }

  static void prefer(SearchDir* dir, int preference) {
    if (dir != nullptr) dir->preference = std::max(dir->preference, preference);
  }

  static void mark_on_loader_path(SearchDir* dir) {
    if (dir != nullptr) dir->on_loader_path = true;
  }

  void add_beside_binary() {
    if (machine_.binary.empty()) return;
    const std::string folder = os::parent(machine_.binary);
    add(folder, Tier::beside_binary, "beside the binary", Scope::folder);
    // PyInstaller's bundle
    add(os::child(folder, "_internal"), Tier::beside_binary, "beside the binary");
    if constexpr (os::is_windows) return;
    const binary::Elf elf(machine_.binary);
    for (const std::string& entry : elf.search_path()) {
      if (!os::is_absolute(entry) || order_.dirs.size() > most_listed_folders) continue;
      mark_on_loader_path(add(base::has_text(entry, "/..") ? os::real_path(entry) : os::tidy(entry),
                              Tier::beside_binary, "RUNPATH"));
    }
  }

  void add_cuda_variables() {
    std::vector<std::string_view> variables = {"CUDA_PATH", "CUDA_HOME"};
    for (const catalog::Entry& entry : catalog::entries()) {
      for (const std::string_view variable : base::split(entry.home_variables, ' '))
        base::add_once(variables, variable);
    }
    for (const std::string_view variable : variables) {
      add_given(machine_.environment.get(variable), Tier::cuda_variable, variable);
    }
  }

  void add_system() {
    enum Preference { none, cached, default_link, on_path };
    for (const std::string& folder : cached_folders(machine_)) {
      SearchDir* dir = add(folder, Tier::system, "system");
      mark_on_loader_path(dir);
      prefer(dir, cached);
    }
    for (const std::string& folder : default_loader_folders(machine_)) {
      mark_on_loader_path(add(folder, Tier::system, "system"));
    }
    for (const std::string& folder : driver_folders(machine_)) add(folder, Tier::system, "system");
    add_toolkits(toolkit_on_path(machine_), Tier::system, "system", on_path);
    for (const std::string& root : well_known_toolkits(folders_, machine_)) {
      const bool is_default = version_in_name(os::file_name(root)).empty();
      add_toolkits(root, Tier::system, "system", is_default ? default_link : none);
    }
    for (const auto folder : list("PATH"))
      add(os::tidy(folder), Tier::system, "PATH", Scope::programs);
  }

  /// The binary, and a library that is loaded or named by an override, each bring the rest of their
  /// installation.
  void add_last_resorts() {
    const std::string own_folder = os::parent(machine_.binary);
    if (!os::status(toolkit_root(own_folder)).is_public)
      add(own_folder, Tier::last_resort, "beside the binary");
    for (const std::string& path : machine_.loaded) {
      if (catalog::parse_library_name(os::file_name(path)).entry == nullptr) continue;
      add(os::parent(path), Tier::last_resort, "already loaded");
    }
    for (const auto& [variable, value] : machine_.environment.starting_with("SOFTCU_")) {
      if (!base::ends_with(variable, "_PATH") || variable == "SOFTCU_PATH") continue;
      const std::string path = clean_path(value);
      add(os::is_file(path) ? os::parent(path) : path, Tier::last_resort, variable);
    }
  }

  Folders& folders_;
  const Machine& machine_;
  SearchOrder order_;
  int rank_ = 0;
};

}  // namespace

SearchOrder search_order(Folders& folders, const Machine& machine) {
  return OrderBuilder(folders, machine).build();
}

std::string clean_path(std::string_view value) {
  value = base::trim(value);
  if (value.size() >= 2 && value.front() == value.back() &&
      base::has_text("\"'", value.substr(0, 1))) {
    value = value.substr(1, value.size() - 2);
  }
  std::string path = os::tidy(value);
  return path.empty() && !value.empty() ? "." : path;
}

}  // namespace softcu::discover
