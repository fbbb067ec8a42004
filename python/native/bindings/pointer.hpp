// Python objects as pointers: addresses, buffers, text and lists.
#pragma once

#include "bindings/type.hpp"

namespace softcu::python {

struct Pointer {
  static constexpr std::size_t unknown = ~std::size_t{0};

  Word address = 0;
  std::size_t capacity = unknown;  ///< In bytes, or in items for a list
  nb::object holder;               ///< Keeps the memory at `address` alive
};

enum class Access { read, write };

/// Whether to treat a value as a number. NumPy's scalars are buffers too, but count as numbers.
bool is_number(PyObject* value);

/// For the kinds `address` and `text`.
Pointer to_pointer(const Type& type, PyObject* value, Access access, Subject subject);

/// The memory of an object that has the buffer protocol.
Pointer to_buffer(PyObject* value, Access access, Subject subject);

/// None and an empty sequence are null. A lone struct or handle is a list of one.
Pointer to_list(const Type& element, PyObject* value, bool takes_address, Subject subject);

/// Uses a writable buffer of `element` integers in place. For any other value, the result has no
/// holder.
Pointer to_integer_buffer(const Type& element, PyObject* value);

/// Copies a sequence into a new Memory.
nb::object to_array(const Type& element, PyObject* value, Subject subject);

/// Whether `value` is a pointer or a function of ctypes; if so, gives where it points.
bool read_ctypes_pointer(PyObject* value, Word& address);

/// The type void*.
const Type& address_type();

}  // namespace softcu::python
