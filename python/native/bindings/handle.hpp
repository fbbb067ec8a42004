// The classes of handles: typedefs of an integer or a pointer, such as CUstream.
#pragma once

#include "bindings/memory.hpp"

namespace softcu::python {

bool is_handle(PyObject* value);

/// `handle` must satisfy `is_handle`.
inline Word value_of(PyObject* handle) {
  return memory_of(handle).type->load(memory_of(handle).address);
}

void add_handles(nb::module_& module, PyTypeObject* base);

}  // namespace softcu::python
