#include "bindings/foreign.hpp"

namespace softcu::python {
namespace {

nb::object helper(const char* name) {
  return nb::module_::import_("softcu.bindings._foreign").attr(name);
}

}  // namespace

const Type* type_of_foreign_handle(PyObject* value) {
  // Most comparisons are with None or an integer, so rule those out without importing the helper.
  const PyNumberMethods* number = Py_TYPE(value)->tp_as_number;
  if (number == nullptr || number->nb_int == nullptr || number->nb_float != nullptr) return nullptr;

  const nb::handle foreign_class = nb::handle(value).type();
  if (!nb::hasattr(foreign_class, "getPtr")) return nullptr;
  static auto* const known = new ClassCache<const Type*>;
  return known->get(foreign_class.ptr(),
                    [&] { return nb::cast<const Type*>(helper("handle_type")(foreign_class)); });
}

nb::object view_of_foreign_struct(const Type& type, PyObject* value, Subject subject) {
  if (PyList_CheckExact(value) || PyTuple_CheckExact(value)) return {};
  const nb::object view = helper("view")(type.python_class, nb::handle(value), subject.name);
  return view.is_none() ? nb::object() : view;
}

}  // namespace softcu::python
