#include "bindings/errors.hpp"

#include <cstdarg>

namespace softcu::python {

void reject(PyObject* exception, Subject subject, const char* format, ...) {
  PyErr_Clear();
  va_list arguments;
  va_start(arguments, format);
  PyObject* formatted = PyUnicode_FromFormatV(format, arguments);
  va_end(arguments);
  const nb::object problem = checked(formatted);
  if (subject.item < 0) {
    PyErr_Format(exception, "%s %U", subject.name, problem.ptr());
  } else {
    PyErr_Format(exception, "%s, item %zd, %U", subject.name, subject.item, problem.ptr());
  }
  throw nb::python_error();
}

void reject_type(Subject subject, const char* wanted, PyObject* given) {
  reject(PyExc_TypeError, subject, "must be %s, not %s", wanted, Py_TYPE(given)->tp_name);
}

PyObject* too_short_error() {
  static PyObject* error = nullptr;
  if (error == nullptr) {
    const nb::tuple bases =
        nb::make_tuple(nb::handle(PyExc_ValueError), nb::handle(PyExc_RuntimeError));
    error = checked(PyErr_NewException("softcu._native.TooShortError", bases.ptr(), nullptr))
                .release()
                .ptr();
  }
  return error;
}

const char* lasting(nb::handle text) { return nb::borrow<nb::str>(text.inc_ref()).c_str(); }

}  // namespace softcu::python
