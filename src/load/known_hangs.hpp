// Libraries that load well, and then hang on some machines.
#pragma once

#include <softcu/softcu.hpp>

namespace softcu::loading {

/// Why using the library would hang, if that is known to be so. `root` is as in discover::Machine.
std::optional<Error> known_hang(const Component& library, const std::string& root = "");

}  // namespace softcu::loading
