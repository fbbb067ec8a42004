#include "discover/system.hpp"

#include <cstdlib>

#include "binary/linker_cache.hpp"
#include "catalog/catalog.hpp"
#include "catalog/gpus.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace softcu::discover {
namespace {

using base::cat;
using base::Strings;

constexpr std::size_t small_file = 4096;
constexpr const char* gpus_folder = "/proc/driver/nvidia/gpus";

Strings under_root(const Machine& machine, std::string_view folders) {
  Strings found;
  for (const std::string_view folder : base::split(folders, ' '))
    found.push_back(machine.root + for_processor(folder));
  return found;
}

/// Finds the version in a line such as "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64
/// 550.90.07 Release Build ...".
base::Version version_in_banner(std::string_view banner) {
  for (const std::string_view word : base::split(banner.substr(0, banner.find('\n')), ' ')) {
    base::Version version(word);
    if (version.size() >= 2) return version;
  }
  return {};
}

}  // namespace

std::string for_processor(std::string_view folders) {
  return base::replace_all(base::replace_all(folders, "*", catalog::layout.processor_folder), "@",
                           os::processor);
}

Strings cached_folders(const Machine& machine) {
  if constexpr (os::is_windows) return {};
  const std::string cache =
      os::read_start(machine.root + "/etc/ld.so.cache", binary::largest_linker_cache);
  constexpr std::size_t most_folders = 500;
  Strings folders;
  Strings driver_first;
  for (const std::string_view path : binary::linker_cache_paths(cache)) {
    const catalog::Entry* entry = catalog::parse_library_name(os::file_name(path)).entry;
    if (entry == nullptr || folders.size() >= most_folders) continue;
    const std::string folder = machine.root + os::parent(path);
    base::add_once(folders, folder);
    if (entry->is(catalog::Entry::the_driver)) base::add_once(driver_first, folder);
  }
  // The cache is sorted by library name, so another library could put a folder ahead of the one
  // whose driver the dynamic loader prefers. Listing the drivers' folders first keeps their order.
  for (const std::string& folder : folders) base::add_once(driver_first, folder);
  return driver_first;
}

Strings default_loader_folders(const Machine& machine) {
  if constexpr (os::is_windows) return {machine.system_folder, os::parent(machine.system_folder)};
  return under_root(machine, catalog::layout.loader_folders);
}

Strings driver_folders(const Machine& machine) {
  return under_root(machine, catalog::layout.driver_folders);
}

bool is_wsl_folder(std::string_view folder) { return base::has_text(folder, "/usr/lib/wsl/"); }

base::Version read_module_version(const Machine& machine) {
  base::Version version =
      version_in_banner(os::read_start(machine.root + "/proc/driver/nvidia/version", small_file));
  if (!version.empty()) return version;
  return base::Version(os::read_start(machine.root + "/sys/module/nvidia/version", small_file));
}

Strings gpu_addresses(const Machine& machine) {
  return os::list_folder(machine.root + gpus_folder);
}

int read_gpu_architecture(const Machine& machine, const std::string& address) {
  const std::string number =
      os::read_start(cat(machine.root, "/sys/bus/pci/devices/", address, "/device"), small_file);
  return catalog::architecture_of_device(
      static_cast<unsigned>(std::strtoul(number.c_str(), nullptr, 16)));
}

std::string read_gpu_model(const Machine& machine, const std::string& address) {
  const std::string facts =
      os::read_start(cat(machine.root, gpus_folder, "/", address, "/information"), small_file);
  const std::string_view model = base::after(facts, "Model:");
  return std::string(base::trim(model.substr(0, model.find('\n'))));
}

Strings read_gpu_models(const Machine& machine) {
  Strings models;
  for (const std::string& address : gpu_addresses(machine)) {
    if (std::string model = read_gpu_model(machine, address); !model.empty())
      models.push_back(std::move(model));
  }
  return models;
}

}  // namespace softcu::discover
