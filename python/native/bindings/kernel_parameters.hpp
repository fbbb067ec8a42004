// The forms that a kernel's parameters may be given in.
#pragma once

#include <array>

#include "bindings/pointer.hpp"

namespace softcu::python {

/// Room for the usual launch, which then allocates nothing.
using LaunchStorage = std::array<Word, 128>;

/// Takes None, an address, a buffer of pointers, or (values, ctypes types). Without `storage`, the
/// result's holder owns all the memory.
Pointer to_kernel_parameters(PyObject* value, LaunchStorage* storage, Subject subject);

}  // namespace softcu::python
