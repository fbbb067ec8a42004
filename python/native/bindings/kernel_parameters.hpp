// Converts a kernel's parameters to the array of pointers that cuLaunchKernel takes.
#pragma once

#include <array>

#include "bindings/pointer.hpp"

namespace softcu::python {

/// Enough room for the parameters of most launches, which then need no allocation.
using LaunchStorage = std::array<Word, 128>;

/// Takes None, an address, a buffer of pointers, or (values, ctypes types). Without `storage`, the
/// result's holder owns all the memory.
Pointer to_kernel_parameters(PyObject* value, LaunchStorage* storage, Subject subject);

}  // namespace softcu::python
