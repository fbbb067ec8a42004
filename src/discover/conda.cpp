#include "discover/conda.hpp"

#include "os/path.hpp"

namespace softcu::discover {
namespace {

std::string prefix_around(std::string path) {
  while (os::is_absolute(path) && !os::is_root(path)) {
    path = os::parent(path);
    if (is_conda_prefix(path) && !os::status(path).is_public) return path;
  }
  return "";
}

}  // namespace

bool is_conda_prefix(const std::string& folder) {
  return os::is_folder(os::child(folder, "conda-meta"));
}

base::Strings conda_prefixes(const Machine& machine) {
  base::Strings prefixes;
  for (const std::string& prefix :
       {prefix_around(machine.executable),
        machine.binary != machine.executable ? prefix_around(machine.binary) : "",
        os::tidy(machine.environment.get("CONDA_PREFIX"))}) {
    if (os::is_absolute(prefix)) base::add_once(prefixes, prefix);
  }
  return prefixes;
}

base::Version conda_version(Folders& folders, const std::string& prefix, std::string_view package) {
  if (package.empty()) return {};
  // The records are named NAME-VERSION-BUILD.json.
  for (const std::string& record : folders.names(os::child(prefix, "conda-meta"), package)) {
    const std::string_view rest = std::string_view(record).substr(package.size());
    const std::vector<std::string_view> parts = base::split(rest, '-');
    if (parts.size() >= 2 && (rest[0] == '-' || rest[0] == '_')) {
      return base::Version(parts[parts.size() - 2]);
    }
  }
  return {};
}

}  // namespace softcu::discover
