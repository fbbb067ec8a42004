#include "subject/loader.hpp"

#include <array>

#include "binary/image.hpp"
#include "binary/linker_cache.hpp"
#include "os/loader_traits.hpp"
#include "os/path.hpp"

namespace softcu::subject {
namespace {

using base::cat;
using base::Strings;

constexpr const char* system_folders = "the system's folders";

/// Replaces $NAME and ${NAME} with `value`. A longer name is left alone: $LIBRARY is not $LIB.
std::string with_token(std::string_view text, std::string_view name, std::string_view value) {
  const std::string bare = cat("$", name);
  const std::string braced = cat("${", name, "}");
  std::string result;
  while (!text.empty()) {
    const std::string next = base::upper(text.substr(std::min(bare.size(), text.size()), 1));
    const bool continues = !next.empty() && ((next[0] >= 'A' && next[0] <= 'Z') ||
                                             base::is_digit(next[0]) || next[0] == '_');
    const std::size_t size = base::starts_with(text, braced)               ? braced.size()
                             : base::starts_with(text, bare) && !continues ? bare.size()
                                                                           : 0;
    result += size != 0 ? value : text.substr(0, 1);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return result;
}

/// Joins a folder and a name into an absolute path without "..", which can be shown and compared.
std::string plain_path(const std::string& folder, std::string_view name) {
  const bool is_plain = os::is_absolute(folder) && !base::has_text(folder, "/..");
  return os::child(is_plain ? os::tidy(folder) : os::real_path(folder), name);
}

LoaderFile read_loader_file(const std::string& path) {
  const binary::Image image(path);
  const std::string& search_path = image.search_path_as_written();
  // Older linkers do not mark a position-independent program as such, so it looks like a shared
  // library. A file counts as a library only if it also has a soname or a library's file name.
  const bool is_named_like_one =
      os::is_windows || !image.soname().empty() || base::has_text(os::file_name(path), ".so");
  return {{path, image.soname(), image.needed(), image.delay_loaded(), search_path,
           !search_path.empty() && !image.search_path_is_rpath(), image.skips_default_folders()},
          os::status(path).id,
          image.error(),
          image.problem(),
          image.is_shared_library() && is_named_like_one};
}

}  // namespace

Loader::Loader(const discover::Machine& machine)
    : root_(machine.root),
      library_path_(machine.environment.get(os::library_path_variable)),
      preload_(machine.environment.get("LD_PRELOAD")),
      hwcaps_folders_(os::hwcaps_folders()) {
  if constexpr (os::is_windows) {
    default_folders_ = {machine.system_folder, os::parent(machine.system_folder)};
    return;
  }
  // Debian and its derivatives keep libraries in a folder such as lib/x86_64-linux-gnu.
  const std::string multiarch = cat("lib/", os::processor, "-linux-gnu");
  const bool is_multiarch = os::is_folder(cat(root_, "/usr/", multiarch));
  lib_ = is_multiarch ? multiarch : "lib64";
  default_folders_ = {cat(root_, "/usr/", lib_), cat(root_, "/", lib_)};
  if (is_multiarch)
    default_folders_.insert(default_folders_.end(), {root_ + "/usr/lib", root_ + "/lib"});
  cache_ = os::read_start(root_ + "/etc/ld.so.cache", binary::largest_linker_cache);
  for (const std::string_view path : binary::linker_cache_paths(cache_)) {
    cached_.emplace(os::file_name(path), path);
  }
}

void Loader::remember(const Linkage& linkage) {
  files_[linkage.path] = {linkage, os::status(linkage.path).id, binary::ReadError::none, ""};
}

const LoaderFile& Loader::read(const std::string& path) {
  const auto known = files_.find(path);
  return (known != files_.end() ? known : files_.emplace(path, read_loader_file(path)).first)
      ->second;
}

std::string Loader::expanded(std::string_view text, const std::string& user) const {
  if (!base::has_text(text, "$")) return std::string(text);
  const std::string rest =
      with_token(with_token(text, "LIB", lib_), "PLATFORM", os::loader_platform());
  return with_token(rest, "ORIGIN", os::parent(user));
}

Strings Loader::expanded_list(std::string_view list, const std::string& user) const {
  Strings folders;
  for (std::size_t start = 0; !list.empty() && start <= list.size();) {
    const std::size_t end = std::min(list.find(':', start), list.size());
    // An empty entry is the working directory.
    folders.push_back(end == start ? "." : expanded(list.substr(start, end - start), user));
    start = end + 1;
  }
  return folders;
}

Strings Loader::own_folders(const Linkage& linkage) const {
  return expanded_list(linkage.search_path, linkage.path);
}

Strings Loader::library_path(const std::string& program) const {
  if constexpr (os::is_windows) {
    const std::vector<std::string_view> folders = os::path_list(library_path_);
    return {folders.begin(), folders.end()};
  }
  return expanded_list(base::replace_all(library_path_, ";", ":"), program);
}

Strings Loader::preloads(bool is_secure) const {
  if constexpr (os::is_windows) return {};
  constexpr std::size_t largest_list = 65536;
  std::string list = cat(is_secure ? "" : preload_, ":",
                         os::read_start(root_ + "/etc/ld.so.preload", largest_list));
  for (const char* blank : {" ", "\t", "\n"}) list = base::replace_all(list, blank, ":");
  const std::vector<std::string_view> names = base::split(list, ':');
  return {names.begin(), names.end()};
}

bool Loader::is_default_folder(std::string_view folder) const {
  return std::any_of(default_folders_.begin(), default_folders_.end(),
                     [&](const std::string& known) { return os::same_name(known, folder); });
}

/// The loader skips a file for another processor. It takes any other file, even a damaged one.
bool Loader::would_take(const std::string& path) {
  return read(path).error != binary::ReadError::wrong_processor;
}

std::string Loader::first_in(const Strings& folders, const std::string& soname) {
  for (const std::string& folder : folders) {
    Strings tried;
    if (!hwcaps_folders_.empty() && os::is_folder(os::child(folder, "glibc-hwcaps"))) {
      for (const std::string& level : hwcaps_folders_) tried.push_back(os::child(folder, level));
    }
    tried.push_back(folder);
    for (const std::string& each : tried) {
      if (!os::is_file(os::child(each, soname))) continue;
      if (std::string path = plain_path(each, soname); would_take(path)) return path;
    }
  }
  return "";
}

/// Looks a soname up in ld.so.cache. The loader takes only the best entry, and does not try the
/// next one if that file is gone.
std::string Loader::from_cache(const std::string& soname, bool skips_default_folders) {
  std::string best;
  std::size_t best_rank = hwcaps_folders_.size() + 1;
  for (auto [entry, end] = cached_.equal_range(soname); entry != end; ++entry) {
    const std::string path = cat(root_, entry->second);
    const std::string folder = os::parent(path);
    std::size_t rank = 0;
    while (rank < hwcaps_folders_.size() && !base::ends_with(folder, hwcaps_folders_[rank])) ++rank;
    const bool is_for_a_better_processor =
        rank == hwcaps_folders_.size() && base::has_text(folder, "/glibc-hwcaps/");
    if (rank >= best_rank || is_for_a_better_processor || !would_take(path)) continue;
    best = path;
    best_rank = rank;
  }
  for (const std::string& folder : default_folders_) {
    if (skips_default_folders && os::is_within(best, folder)) return "";
  }
  return os::is_file(best) ? best : "";
}

Link Loader::find(const std::string& user, const std::string& soname, const SearchPaths& paths) {
  if (os::has_folder(soname)) {
    const std::string path = expanded(soname, user);
    const bool is_taken = !os::is_windows && os::is_file(path) && would_take(path);
    return {user, soname, is_taken ? plain_path(os::parent(path), os::file_name(path)) : "",
            "its path"};
  }
  using Steps = std::array<std::pair<const Strings*, const char*>, 3>;
  // Windows also tries the working directory before PATH, but that is not known here.
  const Steps steps = os::is_windows ? Steps{{{&paths.rpath, "its own folder"},
                                              {&default_folders_, system_folders},
                                              {&paths.library_path, "PATH"}}}
                                     : Steps{{{&paths.rpath, "RPATH"},
                                              {&paths.library_path, "LD_LIBRARY_PATH"},
                                              {&paths.runpath, "RUNPATH"}}};
  for (const auto& [folders, via] : steps) {
    if (std::string path = first_in(*folders, soname); !path.empty())
      return {user, soname, path, via};
  }
  std::string path = from_cache(soname, paths.skips_default_folders);
  if (path.empty() && !paths.skips_default_folders) path = first_in(default_folders_, soname);
  return {user, soname, path, system_folders};
}

std::string missing_version(const std::string& library, const Strings& versions) {
  const Strings defined = versions.empty() ? Strings() : binary::Image(library).defined_versions();
  for (const std::string& version : versions) {
    if (!defined.empty() && !base::contains(defined, version)) return version;
  }
  return "";
}

std::string missing_symbol(const std::string& library, const Strings& symbols) {
  // An `Image` limits how much it reads from its file, and thousands of lookups would exceed that
  // limit. So the file is opened afresh for each batch.
  constexpr std::size_t lookups_for_a_reader = 500;
  std::optional<binary::Image> image;
  for (std::size_t index = 0; index < symbols.size(); ++index) {
    if (index % lookups_for_a_reader == 0) image.emplace(library);
    if (!image->exports(symbols[index])) return symbols[index];
  }
  return "";
}

}  // namespace softcu::subject
