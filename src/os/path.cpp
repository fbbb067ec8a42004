#include "os/path.hpp"

#include "base/text.hpp"

namespace softcu::os {

bool is_absolute(std::string_view path) { return base::starts_with(path, "/"); }

std::string parent(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return std::string(path.substr(0, slash == 0 ? 1 : slash));
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string child(std::string_view folder, std::string_view name) {
  if (name.empty()) return std::string(folder);
  return base::cat(folder, base::ends_with(folder, "/") ? "" : "/", name);
}

std::string tidy(std::string_view path) {
  std::string result = is_absolute(path) ? "/" : "";
  for (const std::string_view part : base::split(path, '/')) {
    if (part != ".") result = result.empty() ? std::string(part) : child(result, part);
  }
  return result;
}

bool is_within(std::string_view path, std::string_view folder) {
  return base::starts_with(path, folder) &&
         (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

}  // namespace softcu::os
