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

/// On Windows that takes a drive and a slash, or a server and a share.
bool is_absolute(std::string_view path);

/// Such as "/", "C:/" or "//server/share".
bool is_root(std::string_view path);

/// Whether it is more than a bare name.
bool has_folder(std::string_view path);

/// The root is its own parent.
std::string parent(std::string_view path);

std::string_view file_name(std::string_view path);
std::string child(std::string_view folder, std::string_view name);

/// Without doubled or trailing slashes and "." parts. ".." stays, since links decide its meaning.
std::string tidy(std::string_view path);

/// Whether `path` is `folder` or lies under it.
bool is_within(std::string_view path, std::string_view folder);

/// Windows ignores letter case. Only ASCII is folded, which all of the names that softcu knows are.
inline bool same_name(std::string_view first, std::string_view second) {
  if constexpr (is_windows) {
    return first.size() == second.size() && base::lower(first) == base::lower(second);
  }
  return first == second;
}

/// The entries of a variable such as PATH, without the quotes that Windows allows around each.
std::vector<std::string_view> path_list(std::string_view value);

}  // namespace softcu::os
