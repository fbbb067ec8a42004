// Paths as text. Nothing here touches the disk.
#pragma once

#include <string>
#include <string_view>

namespace softcu::os {

bool is_absolute(std::string_view path);

/// The root is its own parent.
std::string parent(std::string_view path);

std::string_view file_name(std::string_view path);
std::string child(std::string_view folder, std::string_view name);

/// Without doubled or trailing slashes and "." parts. ".." stays, since links decide its meaning.
std::string tidy(std::string_view path);

/// Whether `path` is `folder` or lies under it.
bool is_within(std::string_view path, std::string_view folder);

}  // namespace softcu::os
