#include "bindings/handle.hpp"

#include "bindings/foreign.hpp"

namespace softcu::python {
namespace {

PyTypeObject* handle_class = nullptr;

PyObject* construct(PyTypeObject* python_class, PyObject* arguments, PyObject* keywords) {
  static const char* names[] = {"init_value", "_ptr", nullptr};
  PyObject* value = Py_None;
  PyObject* foreign = Py_None;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "|OO", const_cast<char**>(names), &value,
                                  &foreign) == 0) {
    return nullptr;
  }
  return guarded([&] {
    nb::object handle = allocate(python_class, type_of_class(python_class), 1);
    Memory& memory = memory_of(handle);
    memory.address = address_of(to_word(address_type(), foreign, {"argument '_ptr'"}));
    const Word word = to_word(*memory.type, value, {"argument 'init_value'"});
    if (memory.address == nullptr) memory.address = reinterpret_cast<char*>(&memory.cell);
    if (word != 0) std::memcpy(memory.address, &word, memory.type->size);
    // Keep a callable alive: the code of a ctypes function is freed along with the object.
    if (PyCallable_Check(value) != 0) memory.exporter = Py_NewRef(value);
    return handle;
  });
}

PyObject* to_int(PyObject* self) {
  const Word word = value_of(self);
  return memory_of(self).type->is_signed ? PyLong_FromLongLong(static_cast<long long>(word))
                                         : PyLong_FromUnsignedLongLong(word);
}

/// The hash of the handle's integer, as in cuda.bindings, so equal handles of both hash alike.
Py_hash_t hash(PyObject* self) {
  const nb::object number = nb::steal(to_int(self));
  return number.is_valid() ? PyObject_Hash(number.ptr()) : -1;
}

PyObject* compare(PyObject* self, PyObject* other, int operation) {
  if (operation != Py_EQ && operation != Py_NE) Py_RETURN_NOTIMPLEMENTED;
  return guarded([&]() -> nb::object {
    const bool is_own = is_handle(other);
    const Type* type = is_own ? memory_of(other).type : type_of_foreign_handle(other);
    if (type == nullptr || !type->is_same_in_c(*memory_of(self).type)) {
      return nb::borrow(Py_NotImplemented);
    }
    const Word word = is_own ? value_of(other) : to_word(*type, other, {"the other handle"});
    return nb::bool_((value_of(self) == word) == (operation == Py_EQ));
  });
}

}  // namespace

bool is_handle(PyObject* value) { return PyObject_TypeCheck(value, handle_class) != 0; }

void add_handles(nb::module_& module, PyTypeObject* base) {
  handle_class =
      make_class("softcu._native.Handle", base,
                 {slot(Py_tp_new, construct), slot(Py_nb_int, to_int), slot(Py_nb_index, to_int),
                  slot(Py_tp_hash, hash), slot(Py_tp_richcompare, compare)});
  module.attr("Handle") = object_of(handle_class);
  module.def("make_handle_class", [](const nb::str& name) {
    return nb::steal(object_of(make_class(lasting(name), handle_class, {})));
  });
}

}  // namespace softcu::python
