#include "launch/cache.hpp"

#include <functional>

#include "os/command.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace softcu::launch {
namespace {

using base::cat;

/// Writes a folder's contents. Returns "" on success, and otherwise the system's error message.
using Fill = std::function<std::string(const std::string& folder)>;

constexpr const char* cache_advice = "set XDG_CACHE_HOME to a folder of your own";

std::string fingerprint(std::string_view contents) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char byte : contents) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return base::decimal(hash);
}

Result<std::string> make_under(const std::string& cache, const std::string& name,
                               const Fill& fill) {
  if (cache.find_first_of(":;$") != std::string::npos) {
    return Error{cat("the cache folder ", cache, " has a character that ",
                     os::library_path_variable, " cannot hold"),
                 cache_advice};
  }
  const std::string folder = cat(cache, name);
  std::string problem = os::make_folder(folder);
  // Another user who could put a library in one of these folders could run code as this user.
  for (std::string each = folder;
       problem.empty() && os::is_within(each, cache) && !os::is_root(each);
       each = os::parent(each)) {
    if (!os::is_private_folder(each, each == cache))
      problem = cat("another user can change ", each);
  }
  if (problem.empty()) problem = fill(folder);
  if (!problem.empty()) return Error{cat("cannot write to ", folder, ": ", problem), cache_advice};
  return folder;
}

/// Uses the user's cache, or a private temporary folder if the home folder is not writable. There
/// is no such fallback if XDG_CACHE_HOME points outside the home folder: the user chose that path
/// on purpose, and should be told if it does not work.
Result<std::string> make_in_cache(const std::string& name, const Fill& fill) {
  const std::string home = os::tidy(os::variable("HOME"));
  const std::string named = os::tidy(os::variable("XDG_CACHE_HOME"));
  const bool has_home = os::is_absolute(home);
  if (os::is_absolute(named) && !(has_home && os::is_within(named, home)))
    return make_under(named, name, fill);
  if (has_home) {
    Result<std::string> folder =
        make_under(os::is_absolute(named) ? named : os::child(home, ".cache"), name, fill);
    if (folder) return folder;
  }
  const std::string temporary = os::private_temporary_folder();
  if (!temporary.empty()) return make_under(temporary, name, fill);
  return Error{"neither HOME nor TMPDIR has a folder that softcu can write to", cache_advice};
}

}  // namespace

Result<std::string> cached_links(std::string_view kind, const Links& links) {
  std::string contents;
  for (const auto& [name, target] : links) contents += cat(name, "\n", target, "\n");
  return make_in_cache(cat(kind, fingerprint(contents)), [&](const std::string& folder) {
    std::string problem;
    for (const auto& [name, target] : links) {
      const std::string link = os::child(folder, name);
      if (problem.empty() && os::has_folder(name)) problem = os::make_folder(os::parent(link));
      if (problem.empty()) problem = os::place_link(target, link);
    }
    return problem;
  });
}

Result<std::string> cached_file(std::string_view kind, std::string_view name,
                                std::string_view bytes) {
  const auto folder = make_in_cache(cat(kind, fingerprint(bytes)), [&](const std::string& made) {
    const std::string path = os::child(made, name);
    // An existing file is not rewritten, since a newer date would make builds that use it relink.
    return os::status(path).size == bytes.size() ? "" : os::write_whole(path, bytes);
  });
  if (!folder) return folder.error();
  return os::child(*folder, name);
}

}  // namespace softcu::launch
