#include "launch/link_folder.hpp"

#include "catalog/file_names.hpp"
#include "discover/search_order.hpp"
#include "launch/cache.hpp"
#include "os/path.hpp"
#include "subject/loader.hpp"

namespace softcu::launch {
namespace {

using base::cat;

/// Returns the driver's path if the system lacks the libcuda.so that -lcuda asks for, and otherwise
/// "". Packages such as Triton compile code and link it against the driver while they run.
std::string driver_to_link(const discover::Machine& machine,
                           const std::vector<subject::ProvidedFile>& files) {
  subject::Loader loader(machine);
  const std::string known = loader.find("", "libcuda.so", {}).path;
  if (loader.is_default_folder(os::parent(known))) return "";
  for (const std::string_view folder : os::path_list(machine.environment.get("LIBRARY_PATH"))) {
    if (!base::has_text(folder, discover::launch_folder) &&
        os::is_file(os::child(folder, "libcuda.so")))
      return "";
  }
  for (const subject::ProvidedFile& file : files) {
    if (file.name == catalog::driver_file) return file.path;
  }
  return loader.find(catalog::driver_file).path;
}

/// Joins two search paths without making an empty entry, which would mean the working directory.
std::string joined(const std::string& first, const std::string& second) {
  return cat(first, first.empty() || second.empty() ? "" : ":", second);
}

}  // namespace

std::string without_link_folders(std::string_view path) {
  base::Strings folders;
  for (std::size_t start = 0; !path.empty() && start <= path.size();) {
    const std::size_t end = std::min(path.find(':', start), path.size());
    const std::string_view entry = path.substr(start, end - start);
    if (!base::has_text(entry, discover::launch_folder)) folders.emplace_back(entry);
    start = end + 1;
  }
  return base::join(folders, ":");
}

Result<os::Environment::Variables> variables_with_links(
    const discover::Machine& machine, const std::vector<subject::ProvidedFile>& files) {
  const auto old_value = [&](const char* name) {
    return without_link_folders(machine.environment.get(name));
  };
  os::Environment::Variables variables;
  Links links;
  for (const subject::ProvidedFile& file : files) links.emplace(file.name, file.path);
  if (!links.empty()) {
    const Result<std::string> folder = cached_links(discover::launch_folder, links);
    if (!folder) return folder.error();
    variables.emplace_back(os::library_path_variable,
                           joined(*folder, old_value(os::library_path_variable)));
  }
  // This link gets a folder of its own, so that LIBRARY_PATH changes only what -lcuda finds.
  if (const std::string driver = driver_to_link(machine, files); !driver.empty()) {
    if (const Result<std::string> folder =
            cached_links(discover::launch_folder, {{"libcuda.so", driver}})) {
      variables.emplace_back("LIBRARY_PATH", joined(old_value("LIBRARY_PATH"), *folder));
    }
  }
  return variables;
}

}  // namespace softcu::launch
