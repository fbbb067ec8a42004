// Finds the C function behind a binding. The Python functions and the Cython layer share this code,
// and none of it needs the GIL.
#pragma once

#include <cstdint>
#include <string>

#include "bind/binding.hpp"

namespace softcu::python {

/// The address of the link layer's entry point for a runtime function, or 0. The runtime is called
/// through those entry points, because they adapt calls between CUDA majors and keep the last
/// error.
std::uintptr_t entry_point(const char* wanted);

/// How the bindings open a component's library. They use CUDA 13's prototypes, but accept a library
/// of any major and prefer none.
bind::Descriptor descriptor_of(const char* component);

/// Opens the machine's shared runtime or, failing that, the static one that the package ships.
/// `static_runtime` is the path of that copy, or empty if the package has none.
Result<Library> open_runtime(const std::string& static_runtime);

}  // namespace softcu::python
