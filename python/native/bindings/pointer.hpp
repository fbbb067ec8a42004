// Python objects as pointers: addresses, buffers, text and lists.
#pragma once

#include "bindings/type.hpp"

namespace softcu::python {

struct Pointer {
  static constexpr std::size_t unknown = ~std::size_t{0};

  Word address = 0;
  std::size_t capacity = unknown;  ///< In bytes, or in items for a list
  nb::object holder;               ///< The address is good while this lives
};

enum class Access { read, write };

/// NumPy's integers are buffers too, but whoever passes one means its value.
bool is_number(PyObject* value);

/// For the kinds `address` and `text`.
Pointer to_pointer(const Type& type, PyObject* value, Access access, Subject subject);

/// The memory of an object that has the buffer protocol.
Pointer to_buffer(PyObject* value, Access access, Subject subject);

/// None and an empty sequence are null. A lone struct or handle is a list of one.
Pointer to_list(const Type& element, PyObject* value, bool takes_address, Subject subject);

/// A list that lies in a writable buffer of such integers. For anything else it has no holder.
Pointer to_integer_buffer(const Type& element, PyObject* value);

/// Copies a sequence into a new Memory.
nb::object to_array(const Type& element, PyObject* value, Subject subject);

/// Whether `value` is a pointer or a function of ctypes; if so, gives where it points.
bool read_ctypes_pointer(PyObject* value, Word& address);

/// The type void*.
const Type& address_type();

}  // namespace softcu::python
