// The folders that softcu makes in the user's cache. Each is named after its contents, so equal
// ones are shared, and none changes under a program that uses it. POSIX only.
//
// `kind` is the part of the path that says what the folder is for, such as "/softcu/links/".
#pragma once

#include <map>
#include <softcu/softcu.hpp>

namespace softcu::launch {

/// From a link's path inside its folder to its target.
using Links = std::map<std::string, std::string>;

/// Returns the path of a cached folder that holds these symbolic links.
Result<std::string> cached_links(std::string_view kind, const Links& links);

/// Returns the path of a cached file that has this name and these contents.
Result<std::string> cached_file(std::string_view kind, std::string_view name,
                                std::string_view bytes);

}  // namespace softcu::launch
