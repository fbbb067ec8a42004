#include "discover/search_order.hpp"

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
  OrderBuilder(SearchOrder& order, Folders& folders, const Machine& machine)
      : order_(order), folders_(folders), machine_(machine) {}

  void build(Sought sought) {
    const bool is_wide = sought == Sought::anything;
    for (const std::string& path : machine_.program_paths) {
      add_given(path, Tier::program, program_paths);
    }
    for (const auto path : list("SOFTCU_PATH")) add_given(path, Tier::softcu_path, "SOFTCU_PATH");
    add_beside_binary();
    if (is_wide) add_environments();
    add_library_path();
    add_cuda_variables();
    add_system(is_wide);
    add_last_resorts(is_wide);
  }

  /// The folders of PATH share the system's rank, so they are inserted before the last resorts.
  void add_program_folders() {
    const auto is_later = [](const SearchDir& dir) { return dir.tier > Tier::system; };
    std::list<SearchDir> later;
    later.splice(later.end(), order_.dirs,
                 std::find_if(order_.dirs.begin(), order_.dirs.end(), is_later), order_.dirs.end());
    if (!order_.dirs.empty()) rank_ = order_.dirs.back().rank;
    for (const auto folder : list("PATH"))
      add(os::tidy(folder), Tier::system, "PATH", Scope::programs);
    order_.dirs.splice(order_.dirs.end(), later);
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

  /// Adds a folder, unless it is in the order already, and returns its entry. Returns null for a
  /// path that is not a folder, and for a relative path, which would search the working directory.
  SearchDir* add(const std::string& folder, Tier tier, std::string_view via,
                 Scope scope = Scope::installation) {
    const os::FileStatus status =
        os::is_absolute(folder) ? folders_.status(folder) : os::FileStatus();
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

  /// Adds a path that the user set on purpose, and warns if the path has to be ignored.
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
    if (!machine_.binary.empty()) {
      const std::string folder = os::parent(machine_.binary);
      add(folder, Tier::beside_binary, "beside the binary", Scope::folder);
      // PyInstaller keeps a frozen application's libraries in _internal.
      add(os::child(folder, "_internal"), Tier::beside_binary, "beside the binary");
    }
    for (const std::string& entry : machine_.search_path) {
      if (order_.dirs.size() > most_listed_folders) continue;
      mark_on_loader_path(add(base::has_text(entry, "/..") ? os::real_path(entry) : os::tidy(entry),
                              Tier::beside_binary, "RUNPATH"));
    }
  }

  void add_environments() {
    for (const std::string& folder : site_packages_of(folders_, machine_))
      add(folder, Tier::wheels, "site-packages");
    for (const std::string& prefix : conda_prefixes(machine_)) add(prefix, Tier::conda, "conda");
  }

  /// Whether to skip a folder of the library path. On a cluster that path has a lib folder for each
  /// of hundreds of packages. Skipping those without a CUDA library saves examining the
  /// installation around each.
  bool is_barren(const std::string& folder) {
    const std::string_view name = os::file_name(folder);
    return !os::is_absolute(folder) ||
           ((name == "lib" || name == "lib64") && folders_.libraries(folder).empty());
  }

  void add_library_path() {
    const char* variable = os::library_path_variable;
    const std::vector<std::string_view> entries = list(variable);
    const auto worth_a_look = [&] {
      base::Strings found;
      for (const std::string_view entry : entries) {
        std::string folder = os::tidy(entry);
        if (!base::has_text(entry, launch_folder) && !is_barren(folder))
          found.push_back(std::move(folder));
      }
      return found;
    };
    for (const std::string& folder : about_list(variable, worth_a_look))
      mark_on_loader_path(add(folder, Tier::library_path, variable));
  }

  /// Runs `work`, which examines the folders in a variable. If there are many folders, an earlier
  /// search's result is reused. A short list is cheap enough to examine each time.
  base::Strings about_list(const char* variable, const std::function<base::Strings()>& work) {
    constexpr std::size_t few = 16;
    const std::string_view value = machine_.environment.get(variable);
    return os::path_list(value).size() <= few
               ? work()
               : folders_.trusting(base::cat(variable, "=", value), work);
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

  void add_system(bool is_wide) {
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
    const auto toolkit_of_nvcc = [&] { return base::Strings{toolkit_on_path(machine_)}; };
    for (const std::string& root : is_wide ? about_list("PATH", toolkit_of_nvcc) : base::Strings())
      add_toolkits(root, Tier::system, "system", on_path);
    for (const std::string& root : well_known_toolkits(folders_, machine_)) {
      const bool is_default = version_in_name(os::file_name(root)).empty();
      add_toolkits(root, Tier::system, "system", is_default ? default_link : none);
    }
  }

  /// Adds, at the lowest ranks, the installations around the binary, each loaded CUDA library and
  /// each override, so that a loaded NVRTC also leads to its toolkit's headers. The site-packages
  /// of a plain `pip install` come last.
  void add_last_resorts(bool is_wide) {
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
    if (!is_wide) return;
    for (const std::string& folder : default_site_packages(folders_, machine_))
      add(folder, Tier::last_resort, "site-packages");
  }

  SearchOrder& order_;
  Folders& folders_;
  const Machine& machine_;
  int rank_ = 0;
};

}  // namespace

SearchOrder search_order(Folders& folders, const Machine& machine, Sought sought) {
  SearchOrder order;
  OrderBuilder(order, folders, machine).build(sought);
  return order;
}

void add_program_folders(SearchOrder& order, Folders& folders, const Machine& machine) {
  OrderBuilder(order, folders, machine).add_program_folders();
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
