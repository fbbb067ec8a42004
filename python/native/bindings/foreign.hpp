// Accepts the handles and structs of cuda.bindings as arguments, for a process that uses both
// packages. softcu/bindings/_foreign.py recognises their classes.
#pragma once

#include "bindings/type.hpp"

namespace softcu::python {

/// softcu's type for another package's handle; null if `value` is no such handle.
const Type* type_of_foreign_handle(PyObject* value);

/// If `value` is another package's struct, or array of structs, of this type: softcu's view of the
/// same memory, which keeps `value` alive. Otherwise null.
nb::object view_of_foreign_struct(const Type& type, PyObject* value, Subject subject);

}  // namespace softcu::python
