#include "discover/linker_model.hpp"

#include "binary/image.hpp"
#include "binary/linker_cache.hpp"
#include "discover/dlls.hpp"
#include "discover/system.hpp"
#include "os/path.hpp"
#include "os/platform.hpp"

namespace softcu::discover {
namespace {

using base::Strings;

/// The dynamic loader passes over files for other processors, and stops at any other.
bool would_take(const std::string& path) {
  return os::is_file(path) && binary::Image(path).error() != binary::ReadError::wrong_processor;
}

std::string first_in(const Strings& folders, const std::string& soname) {
  for (const std::string& folder : folders) {
    if (!would_take(os::child(folder, soname))) continue;
    const bool is_plain = os::is_absolute(folder) && !base::has_text(folder, "/..");
    return os::child(is_plain ? os::tidy(folder) : os::real_path(folder), soname);
  }
  return "";
}

}  // namespace

LinkerModel::LinkerModel(const Machine& machine)
    : default_folders_(default_loader_folders(machine)),
      root_(machine.root),
      cache_(os::is_windows
                 ? ""
                 : os::read_start(root_ + "/etc/ld.so.cache", binary::largest_linker_cache)) {
  for (const auto folder : os::path_list(machine.environment.get(os::library_path_variable))) {
    library_path_.emplace_back(folder);
  }
}

/// Windows also tries the working directory before PATH, but that is not known here.
Link LinkerModel::find_dll(const std::string& user, const std::string& name,
                           const Strings& own_folders) const {
  if (os::has_folder(name)) return {user, name, "", ""};
  const std::pair<const Strings*, const char*> steps[] = {
      {&own_folders, "its own folder"},
      {&default_folders_, "the system's folders"},
      {&library_path_, "PATH"}};
  for (const auto& [folders, via] : steps) {
    if (std::string path = first_in(*folders, name); !path.empty()) return {user, name, path, via};
  }
  return {user, name, "", ""};
}

Link LinkerModel::find(const std::string& user, const std::string& soname, const Strings& rpaths,
                       const Strings& runpath) const {
  if constexpr (os::is_windows) return find_dll(user, soname, rpaths);
  if (base::has_text(soname, "/"))
    return {user, soname, would_take(soname) ? soname : "", "its path"};
  const Strings none;
  const std::pair<const Strings*, const char*> steps[] = {
      {runpath.empty() ? &rpaths : &none, "RPATH"},
      {&library_path_, "LD_LIBRARY_PATH"},
      {&runpath, "RUNPATH"}};
  for (const auto& [folders, via] : steps) {
    if (std::string path = first_in(*folders, soname); !path.empty())
      return {user, soname, path, via};
  }
  Strings folders;
  for (const std::string_view path : binary::linker_cache_paths(cache_)) {
    if (os::file_name(path) == soname) folders.push_back(root_ + os::parent(path));
  }
  folders.insert(folders.end(), default_folders_.begin(), default_folders_.end());
  return {user, soname, first_in(folders, soname), "the system's folders"};
}

std::vector<Link> LinkerModel::closure(const Strings& files) const {
  std::vector<Link> links;
  std::map<std::string, Link> bound;
  for (const std::string& file : files) {
    // Breadth first, as the dynamic loader goes. Each object inherits the RPATHs of those that led
    // to it.
    std::vector<std::pair<std::string, Strings>> queue = {{file, {}}};
    for (std::size_t next = 0; next < queue.size() && links.size() < most_links; ++next) {
      const auto [user, inherited] = queue[next];
      const binary::Image image(user);
      Strings rpaths = image.search_path_is_rpath() ? image.search_path() : Strings();
      rpaths.insert(rpaths.end(), inherited.begin(), inherited.end());
      for (const std::string& name : image.delay_loaded()) {
        links.push_back(find(user, name, rpaths, {}));
        links.back().is_delayed = true;
      }
      for (const std::string& soname : image.needed()) {
        if (os::is_windows && is_api_set(soname)) continue;
        if (const auto known = bound.find(soname); known != bound.end()) {
          links.push_back({user, soname, known->second.path, known->second.via});
          continue;
        }
        links.push_back(find(user, soname, rpaths,
                             image.search_path_is_rpath() ? Strings() : image.search_path()));
        if (links.back().path.empty()) continue;
        bound.emplace(soname, links.back());
        // Windows' own DLLs are whole, and import names that only its loader understands.
        if (os::is_windows && os::same_name(os::parent(links.back().path), default_folders_[0]) &&
            catalog::parse_library_name(soname).entry == nullptr)
          continue;
        queue.emplace_back(links.back().path, rpaths);
      }
    }
  }
  return links;
}

}  // namespace softcu::discover
