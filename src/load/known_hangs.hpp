// Detects libraries that load without error, but then hang on some machines.
#pragma once

#include <softcu/softcu.hpp>

namespace softcu::loading {

/// An error if using the library is known to hang on this machine. `root` is a prefix for system
/// paths, as in discover::Machine.
std::optional<Error> known_hang(const Component& library, const std::string& root = "");

}  // namespace softcu::loading
