// Reports bad input, with the name of what was bad.
#pragma once

#include <exception>

#include "bindings/free_threading.hpp"

namespace softcu::python {

/// An argument or a field, or one item of it.
struct Subject {
  const char* name;  ///< Such as "cuInit() argument 'Flags'"
  Py_ssize_t item = -1;
};

/// `format` is PyUnicode_FromFormat's, and completes "SUBJECT ...".
[[noreturn, gnu::cold]] void reject(PyObject* exception, Subject subject, const char* format, ...);

[[noreturn, gnu::cold]] void reject_type(Subject subject, const char* wanted, PyObject* given);

/// For a list or a buffer. It is a ValueError, and the RuntimeError that cuda.bindings raises.
PyObject* too_short_error();

/// Takes over the result of a function of Python's that gives null on failure.
inline nb::object checked(PyObject* result) {
  if (result == nullptr) nb::raise_python_error();
  return nb::steal(result);
}

/// Runs `work` for a caller in the interpreter, which knows no C++ exceptions.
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

/// A copy that is never freed.
const char* lasting(nb::handle text);

}  // namespace softcu::python
