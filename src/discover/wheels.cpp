#include "discover/wheels.hpp"

#include "catalog/layouts.hpp"
#include "discover/conda.hpp"
#include "os/path.hpp"

namespace softcu::discover {
namespace {

using base::Strings;

constexpr std::string_view dist_info = ".dist-info";

int major_in_name(std::string_view name) {
  return base::Version(
      base::after(name.substr(std::min(name.rfind("-cu"), name.size())), "-cu"))[0];
}

bool has_name(const Wheel& wheel, const catalog::Entry& entry) {
  if (wheel.cuda_major != 0) {
    return base::replace_all(wheel.name, catalog::wheel_variant, "") ==
           catalog::wheel_name(entry, wheel.cuda_major);
  }
  return std::any_of(
      catalog::cuda.majors.begin(), catalog::cuda.majors.end(), [&](const catalog::Major& row) {
        return row.wheel_suffix.empty() && wheel.name == catalog::wheel_name(entry, row.number);
      });
}

bool is_site_packages(Folders& folders, const std::string& folder) {
  const std::string_view name = os::file_name(folder);
  if (name == "site-packages" || name == "dist-packages") return true;
  const Strings names = folders.names(folder);
  return std::any_of(names.begin(), names.end(),
                     [](const std::string& child) { return base::ends_with(child, dist_info); });
}

std::string site_packages_around(const std::string& binary) {
  constexpr int deepest = 6;
  std::string folder = binary;
  for (int depth = 0; depth < deepest; ++depth) {
    folder = os::parent(folder);
    const std::string_view name = os::file_name(folder);
    if (name == "site-packages" || name == "dist-packages") return folder;
  }
  return "";
}

void add_environment(Folders& folders, const std::string& prefix, Strings& found) {
  if (!os::is_absolute(prefix)) return;
  const std::string lib = os::child(os::tidy(prefix), "lib");
  if constexpr (os::is_windows)
    return found.push_back(os::child(os::tidy(prefix), "Lib/site-packages"));
  Strings pythons = folders.names(lib, "python3");
  // Conda links python3.1 to python3.12. Put the longer, real name first, so that messages show it.
  base::sort_stably(pythons, [](const std::string& first, const std::string& second) {
    return first.size() > second.size();
  });
  for (const std::string& python : pythons)
    found.push_back(base::cat(lib, "/", python, "/site-packages"));
}

}  // namespace

std::vector<Wheel> wheels_for(Folders& folders, const std::string& site_packages,
                              const catalog::Entry& entry) {
  std::vector<Wheel> wheels;
  if (entry.wheel.empty()) return wheels;
  const std::string_view start = entry.wheel.substr(0, entry.wheel.find_first_of("-%"));
  for (const std::string& folder : folders.names(site_packages, start)) {
    if (!base::ends_with(folder, dist_info)) continue;
    const std::size_t dash = folder.rfind('-', folder.size() - dist_info.size());
    if (dash == std::string::npos) continue;
    Wheel wheel;
    wheel.name = base::replace_all(base::lower(folder.substr(0, dash)), "_", "-");
    wheel.cuda_major = major_in_name(wheel.name);
    if (!has_name(wheel, entry)) continue;
    wheel.version = base::Version(std::string_view(folder).substr(dash + 1));
    wheel.record = base::cat(site_packages, "/", folder, "/RECORD");
    wheels.push_back(std::move(wheel));
  }
  return wheels;
}

int major_of_wheel_folder(std::string_view path) {
  for (const std::string_view name : base::split(path, '/')) {
    for (const catalog::Major& row : catalog::cuda.majors) {
      if (name == row.wheel_folder) return row.number;
    }
    const auto number = base::parse_decimal(base::starts_with(name, "cu") ? name.substr(2) : "");
    if (number && catalog::is_cuda_major(*number)) return static_cast<int>(*number);
  }
  return 0;
}

int torch_cuda_major(Folders& folders, const std::string& site_packages) {
  const Strings records = folders.names(site_packages, "torch-");
  return records.empty() ? 0 : base::Version(base::after(records[0], "+cu").substr(0, 2))[0];
}

Strings wheel_prefixes(Folders& folders, const std::string& site_packages) {
  constexpr std::size_t most_prefixes = 500;
  Strings prefixes = folders.existing(site_packages, catalog::wheel_roots);
  if (prefixes.empty() && !os::is_windows) return prefixes;
  const std::vector<std::string_view> by_major = base::split(catalog::wheels_by_major, ' ');
  const std::string nvidia = os::child(site_packages, "nvidia");
  for (const std::string& part : folders.names(nvidia)) {
    if (prefixes.size() >= most_prefixes) break;
    if (part[0] == '_') continue;
    const std::string prefix = os::child(nvidia, part);
    prefixes.push_back(prefix);
    if (!base::contains(by_major, part)) continue;
    for (const std::string& major : folders.names(prefix, "cu")) {
      prefixes.push_back(os::child(prefix, major));
    }
  }
  if (os::is_windows && !folders.existing(site_packages, torch_folder).empty()) {
    prefixes.push_back(os::child(site_packages, torch_folder));
  }
  return prefixes;
}

std::string site_packages_above(Folders& folders, const std::string& folder) {
  std::vector<std::string_view> tops = base::split(catalog::wheel_roots, ' ');
  if constexpr (os::is_windows) tops.push_back(torch_folder);
  constexpr int deepest = 5;
  std::string above = folder;
  for (int depth = 0; depth < deepest; ++depth) {
    above = os::parent(above);
    const std::string_view below =
        std::string_view(folder).substr(std::min(above.size() + 1, folder.size()));
    for (const std::string_view top : tops) {
      if (os::is_within(below, top) && is_site_packages(folders, above)) {
        return above;
      }
    }
  }
  return "";
}

Strings site_packages_of(Folders& folders, const Machine& machine) {
  if (!machine.python_path.empty()) return machine.python_path;
  Strings found = {site_packages_around(machine.binary)};
  for (const auto entry : os::path_list(machine.environment.get("PYTHONPATH"))) {
    found.push_back(os::tidy(entry));
  }
  const std::string own_prefix = os::parent(os::parent(machine.binary));
  if (os::is_file(os::child(own_prefix, "pyvenv.cfg")) && !os::status(own_prefix).is_public) {
    add_environment(folders, own_prefix, found);
  }
  add_environment(folders, std::string(machine.environment.get("VIRTUAL_ENV")), found);
  // Take only the first conda environment. Wheels rank above conda, so those of an environment that
  // is merely activated would otherwise outrank the libraries of the binary's own environment.
  const Strings conda = conda_prefixes(machine);
  if (!conda.empty()) add_environment(folders, conda.front(), found);
  return found;
}

Strings default_site_packages(Folders& folders, const Machine& machine) {
  Strings found;
  if (os::is_windows || !machine.python_path.empty()) return found;
  Strings libs;
  const std::string home = os::tidy(machine.environment.get("HOME"));
  if (os::is_absolute(home)) {
    libs.push_back(os::child(home, ".local/lib"));
    const std::string versions = os::child(home, ".pyenv/versions");
    for (const std::string& version : folders.names(versions))
      libs.push_back(base::cat(versions, "/", version, "/lib"));
  }
  for (const char* lib : {"/usr/local/lib", "/usr/local/lib64", "/usr/lib", "/usr/lib64"})
    libs.push_back(machine.root + lib);
  for (const std::string& lib : libs) {
    for (const std::string& python : folders.names(lib, "python3")) {
      for (const char* name : {"site-packages", "dist-packages"}) {
        std::string folder = base::cat(lib, "/", python, "/", name);
        if (!folders.existing(folder, catalog::wheel_roots).empty())
          found.push_back(std::move(folder));
      }
    }
  }
  return found;
}

}  // namespace softcu::discover
