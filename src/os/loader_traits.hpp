// The facts about this system that affect the dynamic loader's search, apart from the files and the
// environment.
#pragma once

#include <string>

#include "base/text.hpp"

namespace softcu::os {

/// The subfolders that the loader tries before each folder that it searches, best first, such as
/// "glibc-hwcaps/x86-64-v3".
base::Strings hwcaps_folders();

/// What $PLATFORM stands for in a search path.
std::string loader_platform();

/// Whether starting the program would raise this user's rights, by set-uid, set-gid or file
/// capabilities. The loader then ignores LD_LIBRARY_PATH.
bool starts_in_secure_mode(const std::string& program);

/// Whether the program would start in secure mode for an ordinary user who does not own it.
bool may_start_in_secure_mode(const std::string& program);

}  // namespace softcu::os
