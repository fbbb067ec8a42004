#include "launch/link_folder.hpp"

#include <map>

#include "discover/search_order.hpp"
#include "os/command.hpp"
#include "os/path.hpp"

namespace softcu::launch {
namespace {

using base::cat;
using resolve::Candidate;

/// From a link's name to its target.
using Links = std::map<std::string, std::string>;

Links links_for(const resolve::Candidates& libraries) {
  Links links;
  for (const Candidate* library : libraries) {
    links.emplace(library->soname, library->path);
    links.emplace(cat("lib", library->entry->file, ".so"), library->path);
    if (library->wheel.empty()) continue;
    // Through a link, a library's $ORIGIN is this folder, so its private plug-ins must be here too.
    const std::string folder = os::parent(library->path);
    for (const std::string& name : os::list_folder(folder)) {
      const bool is_private = base::has_text(name, ".so") &&
                              !base::starts_with(name, "libOpenCL") &&
                              catalog::parse_library_name(name).entry == nullptr;
      if (is_private) links.emplace(name, os::child(folder, name));
    }
  }
  return links;
}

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

Result<std::string> make_link_folder(const Links& links) {
  constexpr const char* fix = "set XDG_CACHE_HOME to a folder of your own";
  std::string cache(os::variable("XDG_CACHE_HOME"));
  if (!os::is_absolute(cache)) cache = cat(os::variable("HOME"), "/.cache");
  if (!os::is_absolute(cache) || cache == "/.cache")
    return Error{"HOME names no folder for the cache", fix};
  if (cache.find_first_of(":;$") != std::string::npos) {
    return Error{
        cat("the cache folder ", cache, " has a character that ", variable, " cannot hold"), fix};
  }
  const std::string folder = cat(os::tidy(cache), discover::launch_folder, fingerprint(links));
  std::string problem = os::make_folder(folder);
  for (const auto& [name, target] : links) {
    if (problem.empty()) problem = os::place_link(target, os::child(folder, name));
  }
  if (!problem.empty()) return Error{cat("cannot write to ", folder, ": ", problem), fix};
  return folder;
}

/// The folder of an earlier launch is dropped, so that a second `eval` changes nothing.
std::string with_old_value(const std::string& folder) {
  base::Strings folders = {folder};
  const std::string_view old_value = os::variable(variable);
  for (std::size_t start = 0; !old_value.empty() && start <= old_value.size();) {
    const std::size_t end =
        std::min(old_value.find(os::path_list_separator, start), old_value.size());
    const std::string_view entry = old_value.substr(start, end - start);
    if (!base::has_text(entry, discover::launch_folder)) folders.emplace_back(entry);
    start = end + 1;
  }
  return base::join(folders, std::string(1, os::path_list_separator));
}

}  // namespace

Result<std::string> path_with_links(const resolve::Candidates& libraries) {
  const Result<std::string> folder = make_link_folder(links_for(libraries));
  if (!folder) return folder.error();
  return with_old_value(*folder);
}

}  // namespace softcu::launch
