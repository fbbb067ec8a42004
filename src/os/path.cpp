#include "os/path.hpp"

namespace softcu::os {
namespace {

constexpr std::size_t npos = std::string_view::npos;

constexpr bool is_slash(char letter) { return letter == '/' || (is_windows && letter == '\\'); }

std::size_t last_slash(std::string_view path) {
  return is_windows ? path.find_last_of("/\\") : path.rfind('/');
}

bool has_drive(std::string_view path) {
  return is_windows && path.size() >= 2 && path[1] == ':' && (path[0] | 0x20) >= 'a' &&
         (path[0] | 0x20) <= 'z';
}

/// The length of the path's root. It is 0 for a path that depends on the working directory or, on
/// Windows, on the current drive.
std::size_t root_size(std::string_view path) {
  if constexpr (!is_windows) return base::starts_with(path, "/") ? 1 : 0;
  if (has_drive(path)) return path.size() > 2 && is_slash(path[2]) ? 3 : 0;
  if (path.size() < 5 || !is_slash(path[0]) || !is_slash(path[1]) || is_slash(path[2])) return 0;
  const std::size_t server_end = path.find_first_of("/\\", 2);
  if (server_end == npos || server_end + 1 == path.size()) return 0;
  return std::min(path.find_first_of("/\\", server_end + 1), path.size());
}

/// Normalises a Windows path: forward slashes, a capital drive letter, and no long-path prefix.
[[maybe_unused]] std::string in_one_spelling(std::string_view path) {
  std::string result = base::replace_all(path, "\\", "/");
  if (same_name(result.substr(0, 8), "//?/UNC/")) result.erase(2, 6);
  if (base::starts_with(result, "//?/") && has_drive(result.substr(4))) result.erase(0, 4);
  if (has_drive(result)) result[0] = static_cast<char>(result[0] & ~0x20);
  return result;
}

std::string without_idle_parts(std::string_view path) {
  const std::size_t root = std::max<std::size_t>(root_size(path), base::starts_with(path, "/"));
  std::string result(path.substr(0, root));
  for (const std::string_view part : base::split(path.substr(root), '/')) {
    if (part != ".") result = result.empty() ? std::string(part) : child(result, part);
  }
  return result;
}

}  // namespace

bool is_absolute(std::string_view path) { return root_size(path) != 0; }

bool is_root(std::string_view path) { return !path.empty() && root_size(path) == path.size(); }

bool has_folder(std::string_view path) { return last_slash(path) != npos || has_drive(path); }

std::string parent(std::string_view path) {
  const std::size_t slash = last_slash(path);
  if (slash == npos) return ".";
  return std::string(path.substr(0, std::max({slash, root_size(path), std::size_t{1}})));
}

std::string_view file_name(std::string_view path) { return path.substr(last_slash(path) + 1); }

std::string child(std::string_view folder, std::string_view name) {
  if (name.empty()) return std::string(folder);
  return base::cat(folder, !folder.empty() && is_slash(folder.back()) ? "" : "/", name);
}

std::string tidy(std::string_view path) {
  if constexpr (is_windows) return without_idle_parts(in_one_spelling(path));
  return without_idle_parts(path);
}

bool is_within(std::string_view path, std::string_view folder) {
  return same_name(path.substr(0, folder.size()), folder) &&
         (path.size() == folder.size() || is_slash(path[folder.size()]) ||
          (is_root(folder) && is_slash(folder.back())));
}

std::vector<std::string_view> path_list(std::string_view value) {
  if constexpr (!is_windows) return base::split(value, path_list_separator);
  std::vector<std::string_view> entries;
  while (!value.empty()) {
    // Quotes let a folder's name hold the separator.
    const std::size_t closing = value[0] == '"' ? value.find('"', 1) : npos;
    const std::size_t end = value.find(path_list_separator, closing == npos ? 0 : closing);
    const std::string_view entry =
        closing == npos ? value.substr(0, end) : value.substr(1, closing - 1);
    if (!entry.empty()) entries.push_back(entry);
    value.remove_prefix(end == npos ? value.size() : end + 1);
  }
  return entries;
}

}  // namespace softcu::os
