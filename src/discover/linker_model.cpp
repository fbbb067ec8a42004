#include "discover/linker_model.hpp"

#include "binary/elf.hpp"
#include "binary/linker_cache.hpp"
#include "discover/system.hpp"
#include "os/path.hpp"
#include "os/platform.hpp"

namespace softcu::discover {
namespace {

using base::Strings;

/// The linker passes over files for other processors, and stops at any other.
bool would_take(const std::string& path) {
  return os::is_file(path) && binary::Elf(path).defect() != binary::Defect::wrong_processor;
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
    : default_folders_(default_linker_folders(machine)),
      root_(machine.root),
      cache_(os::read_start(machine.root + "/etc/ld.so.cache", binary::largest_linker_cache)) {
  for (const auto folder :
       base::split(machine.environment.get("LD_LIBRARY_PATH"), os::path_list_separator)) {
    library_path_.emplace_back(folder);
  }
}

Link LinkerModel::find(const std::string& user, const std::string& soname, const Strings& rpaths,
                       const Strings& runpath) const {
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
    // Breadth first, as the linker goes. Each object inherits the RPATHs of those that led to it.
    std::vector<std::pair<std::string, Strings>> queue = {{file, {}}};
    for (std::size_t next = 0; next < queue.size() && links.size() < most_links; ++next) {
      const auto [user, inherited] = queue[next];
      const binary::Elf elf(user);
      Strings rpaths = elf.search_path_is_rpath() ? elf.search_path() : Strings();
      rpaths.insert(rpaths.end(), inherited.begin(), inherited.end());
      for (const std::string& soname : elf.needed()) {
        if (const auto known = bound.find(soname); known != bound.end()) {
          links.push_back({user, soname, known->second.path, known->second.via});
          continue;
        }
        links.push_back(
            find(user, soname, rpaths, elf.search_path_is_rpath() ? Strings() : elf.search_path()));
        if (links.back().path.empty()) continue;
        bound.emplace(soname, links.back());
        queue.emplace_back(links.back().path, rpaths);
      }
    }
  }
  return links;
}

}  // namespace softcu::discover
