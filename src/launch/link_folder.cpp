#include "launch/link_folder.hpp"

#include <map>

#include "catalog/file_names.hpp"
#include "discover/search_order.hpp"
#include "os/command.hpp"
#include "os/path.hpp"
#include "subject/loader.hpp"

namespace softcu::launch {
namespace {

using base::cat;

/// From a link's name to its target.
using Links = std::map<std::string, std::string>;

constexpr const char* cache_advice = "set XDG_CACHE_HOME to a folder of your own";

/// Equal sets share a folder, and a folder never changes under a running program.
std::string fingerprint(const Links& links) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const auto& [name, target] : links) {
    for (const char byte : cat(name, "\n", target, "\n")) {
      hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
  }
  return base::decimal(hash);
}

Result<std::string> make_links_under(const std::string& cache, const Links& links) {
  if (cache.find_first_of(":;$") != std::string::npos) {
    return Error{cat("the cache folder ", cache, " has a character that ",
                     os::library_path_variable, " cannot hold"),
                 cache_advice};
  }
  const std::string folder = cat(cache, discover::launch_folder, fingerprint(links));
  std::string problem = os::make_folder(folder);
  // Whoever could put a file there would have it run as this user.
  for (std::string each = folder;
       problem.empty() && os::is_within(each, cache) && !os::is_root(each);
       each = os::parent(each)) {
    if (!os::is_private_folder(each, each == cache))
      problem = cat("another user can change ", each);
  }
  for (const auto& [name, target] : links) {
    if (problem.empty()) problem = os::place_link(target, os::child(folder, name));
  }
  if (!problem.empty()) return Error{cat("cannot write to ", folder, ": ", problem), cache_advice};
  return folder;
}

/// A user with no writable home gets a private folder among the temporary files. A cache that was
/// put elsewhere on purpose must work, so that a mistake in its name is seen.
Result<std::string> make_link_folder(const Links& links) {
  const std::string home = os::tidy(os::variable("HOME"));
  const std::string named = os::tidy(os::variable("XDG_CACHE_HOME"));
  const bool has_home = os::is_absolute(home);
  if (os::is_absolute(named) && !(has_home && os::is_within(named, home)))
    return make_links_under(named, links);
  if (has_home) {
    Result<std::string> folder =
        make_links_under(os::is_absolute(named) ? named : os::child(home, ".cache"), links);
    if (folder) return folder;
  }
  const std::string temporary = os::private_temporary_folder();
  if (!temporary.empty()) return make_links_under(temporary, links);
  return Error{"neither HOME nor TMPDIR has a folder that softcu can write to", cache_advice};
}

/// The driver, if the system lacks the libcuda.so that -lcuda asks for; else "". Triton and its kin
/// link against the driver while they run.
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

/// An empty entry would be the working directory.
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
    const Result<std::string> folder = make_link_folder(links);
    if (!folder) return folder.error();
    variables.emplace_back(os::library_path_variable,
                           joined(*folder, old_value(os::library_path_variable)));
  }
  // It has a folder to itself, so that no other -l changes its meaning.
  if (const std::string driver = driver_to_link(machine, files); !driver.empty()) {
    if (const Result<std::string> folder = make_link_folder({{"libcuda.so", driver}})) {
      variables.emplace_back("LIBRARY_PATH", joined(old_value("LIBRARY_PATH"), *folder));
    }
  }
  return variables;
}

}  // namespace softcu::launch
