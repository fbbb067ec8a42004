// Python's attribute lookup takes a slow path on any module that has __getattr__, and that would be
// much of the time of a short call. Modules of this class try their dictionary first.
#include "bindings/errors.hpp"

namespace softcu::python {
namespace {

PyObject* get_attribute(PyObject* module, PyObject* name) {
  auto* const* dictionary =
      reinterpret_cast<PyObject**>(reinterpret_cast<char*>(module) + PyModule_Type.tp_dictoffset);
#ifdef Py_GIL_DISABLED
  // A borrowed value could be freed by another thread's assignment.
  if (PyObject* found = nullptr; PyDict_GetItemRef(*dictionary, name, &found) != 0) return found;
#else
  if (PyObject* found = PyDict_GetItemWithError(*dictionary, name)) return Py_NewRef(found);
#endif
  return PyErr_Occurred() != nullptr ? nullptr : PyModule_Type.tp_getattro(module, name);
}

}  // namespace

void add_lazy_module(nb::module_& module) {
  PyType_Slot slots[] = {{Py_tp_getattro, reinterpret_cast<void*>(get_attribute)}, {0, nullptr}};
  PyType_Spec spec = {"softcu._native.LazyModule", 0, 0, Py_TPFLAGS_DEFAULT, slots};
  module.attr("LazyModule") =
      checked(PyType_FromSpecWithBases(&spec, reinterpret_cast<PyObject*>(&PyModule_Type)));
}

}  // namespace softcu::python
