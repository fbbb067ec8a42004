// What the Python functions and the Cython layer share of finding a function. None needs the GIL.
#pragma once

#include <cstdint>
#include <string>

#include "bind/binding.hpp"

namespace softcu::python {

/// The runtime is called through the link layer, which has its adapters and keeps its last error.
std::uintptr_t entry_point(const char* wanted);

/// Python uses one major's prototypes, but has no reason to prefer that major's libraries.
bind::Descriptor descriptor_of(const char* component);

/// `static_runtime` is the path of the package's own copy, or empty if it has none.
Result<Library> open_runtime(const std::string& static_runtime);

}  // namespace softcu::python
