// Commands for the user's shell: a POSIX one, or PowerShell on Windows.
#pragma once

#include <string>
#include <string_view>

namespace softcu::os {

/// Sets a variable to a path, or to a list of them.
std::string set_command(std::string_view variable, std::string_view paths);

/// Puts a folder first on PATH.
std::string prepend_to_path_command(std::string_view folder);

}  // namespace softcu::os
