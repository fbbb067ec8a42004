// Raises Python exceptions for bad input, with messages that name the argument or field.
#pragma once

#include <exception>

#include "bindings/free_threading.hpp"

namespace softcu::python {

/// What a message is about: an argument or a field, or one item of it.
struct Subject {
  const char* name;  ///< Such as "cuInit() argument 'Flags'"
  Py_ssize_t item = -1;
};

/// Raises `exception`. `format` is as for PyUnicode_FromFormat, and follows the subject's name.
[[noreturn, gnu::cold]] void reject(PyObject* exception, Subject subject, const char* format, ...);

[[noreturn, gnu::cold]] void reject_type(Subject subject, const char* wanted, PyObject* given);

/// The exception for a list or buffer that is too short. It derives from ValueError, and from
/// RuntimeError because that is what cuda.bindings raises.
PyObject* too_short_error();

/// Takes ownership of a new reference from Python's C API, or throws Python's error if it is null.
inline nb::object checked(PyObject* result) {
  if (result == nullptr) nb::raise_python_error();
  return nb::steal(result);
}

/// Runs `work` on behalf of the interpreter, and turns any C++ exception into a Python error.
template <class Result, class Work>
[[gnu::always_inline]] inline Result guarded(Result failure, Work work) noexcept {
  try {
    return work();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_SystemError, error.what());
  } catch (...) {
    park_thread();
  }
  return failure;
}

template <class Work>
[[gnu::always_inline]] inline PyObject* guarded(Work work) noexcept {
  return guarded<PyObject*>(nullptr, [&] { return work().release().ptr(); });
}

/// A string's UTF-8 text. The string is leaked on purpose, so the pointer stays valid for ever.
const char* lasting(nb::handle text);

}  // namespace softcu::python
