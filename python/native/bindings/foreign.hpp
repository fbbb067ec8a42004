// The handles and structs of cuda.bindings, which reach softcu in a process that has both packages.
// softcu/bindings/_foreign.py recognises them.
#pragma once

#include "bindings/type.hpp"

namespace softcu::python {

/// Null unless `value` is another package's handle.
const Type* type_of_foreign_handle(PyObject* value);

/// If `value` is another package's struct, or array of structs, of this type: softcu's view of the
/// same memory, which keeps `value` alive. Otherwise null.
nb::object view_of_foreign_struct(const Type& type, PyObject* value, Subject subject);

}  // namespace softcu::python
