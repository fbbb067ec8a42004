// Paths as text, in UTF-8. Nothing here touches the disk.
//
// On Windows these take either slash. A path that comes from outside goes through `tidy`, so the
// other layers see only "/".
#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"
#include "os/platform.hpp"

namespace softcu::os {

/// On Windows, an absolute path needs a drive and a slash, or a server and a share.
bool is_absolute(std::string_view path);

/// Such as "/", "C:/" or "//server/share".
bool is_root(std::string_view path);

/// Whether the path is more than a bare file name.
bool has_folder(std::string_view path);

/// The root is its own parent.
std::string parent(std::string_view path);

std::string_view file_name(std::string_view path);
std::string child(std::string_view folder, std::string_view name);

/// Removes doubled and trailing slashes, and "." parts. ".." stays, since its meaning depends on
/// symbolic links.
std::string tidy(std::string_view path);

/// Whether `path` is `folder` or lies under it.
bool is_within(std::string_view path, std::string_view folder);

/// Compares two names, ignoring letter case on Windows. Only ASCII letters are folded, which is
/// enough for all the names that softcu knows.
inline bool same_name(std::string_view first, std::string_view second) {
  if constexpr (is_windows) {
    return first.size() == second.size() && base::lower(first) == base::lower(second);
  }
  return first == second;
}

/// The entries of a variable such as PATH, without the quotes that Windows allows around each.
std::vector<std::string_view> path_list(std::string_view value);

}  // namespace softcu::os
