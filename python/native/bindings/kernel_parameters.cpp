#include "bindings/kernel_parameters.hpp"

#include "bindings/memory.hpp"

namespace softcu::python {
namespace {

nb::object scalars() { return nb::module_::import_("softcu.bindings._scalars"); }

/// Null unless `ctype` is one of ctypes' numbers or c_void_p.
const Type* describe(PyObject* ctype, Subject subject) {
  const nb::object found = scalars().attr("of_ctype")(nb::handle(ctype));
  if (found.is(nb::handle(Py_False))) {
    reject(PyExc_TypeError, subject, "has the type %R, which is neither None nor of ctypes", ctype);
  }
  return nb::cast<const Type*>(found);
}

const Type* scalar_for(PyObject* ctype, Subject subject) {
  struct Known {
    PyObject* ctype;
    const Type* scalar;
  };
  SOFTCU_GIL_OR_PER_THREAD std::array<Known, 61> cache{};
  Known& known = cache[word_of(ctype) / alignof(std::max_align_t) % cache.size()];
  if (known.ctype == ctype) return known.scalar;

  // Two classes may compete for one slot of `cache`. This second level spares asking Python again.
  static auto* const all = new ClassCache<const Type*>;
  known = {ctype, all->get(ctype, [&] { return describe(ctype, subject); })};
  return known.scalar;
}

class Packer {
 public:
  /// Returns the address of the parameter's value: `cell`, or the object's own C memory.
  Word pack(PyObject* value, PyObject* ctype, Word& cell, Subject subject) {
    if (ctype == Py_None) return pack_untyped(value, cell, subject);
    const Type* scalar = scalar_for(ctype, subject);
    auto* python_class = reinterpret_cast<PyTypeObject*>(ctype);
    const bool is_plain = PyLong_CheckExact(value) || PyFloat_CheckExact(value);
    if (!is_plain && PyObject_TypeCheck(value, python_class) != 0) return hold(value, subject);
    if (scalar == nullptr || (!is_plain && PyObject_CheckBuffer(value) != 0 && !is_number(value))) {
      const nb::object converted = scalars().attr("as_ctype")(nb::handle(value), nb::handle(ctype));
      if (converted.is_none()) reject_type(subject, python_class->tp_name, value);
      return hold(converted.ptr(), subject);
    }
    cell = to_word(*scalar, value, subject);
    return word_of(&cell);
  }

  void add_holder(nb::handle holder) {
    if (!holders_.is_valid()) holders_ = nb::list();
    nb::borrow<nb::list>(holders_).append(holder);
  }

  nb::object take_holders() { return std::move(holders_); }

 private:
  Word pack_untyped(PyObject* value, Word& cell, Subject subject) {
    if (is_memory(value)) {
      add_holder(value);
      return word_of(memory_of(value).address);
    }
    if (PyObject_CheckBuffer(value) != 0) return hold(value, subject);
    if (nb::hasattr(value, "getPtr")) {
      add_holder(value);
      return to_word(address_type(), nb::handle(value).attr("getPtr")().ptr(), subject);
    }
    if (!PyLong_Check(value) || !nb::hasattr(value, "name")) {
      reject(PyExc_TypeError, subject, "needs a type, since %s does not tell its size",
             Py_TYPE(value)->tp_name);
    }
    cell = PyLong_AsUnsignedLongLongMask(value);  // A member of an enum
    return word_of(&cell);
  }

  Word hold(PyObject* value, Subject subject) {
    const Pointer buffer = to_buffer(value, Access::read, subject);
    add_holder(buffer.holder);
    return buffer.address;
  }

  nb::object holders_;
};

nb::object as_tuple(PyObject* items, Subject subject) {
  if (!PyTuple_Check(items) && !PyList_Check(items)) {
    reject_type(subject, "a pair of tuples, (values, types)", items);
  }
  return checked(PySequence_Tuple(items));
}

Pointer pack_all(PyObject* pair, LaunchStorage* storage, Subject subject) {
  if (PyTuple_GET_SIZE(pair) != 2) {
    reject(PyExc_ValueError, subject, "must be (values, types), not a tuple of %zd",
           PyTuple_GET_SIZE(pair));
  }
  const nb::object values = as_tuple(PyTuple_GET_ITEM(pair, 0), subject);
  const nb::object types = as_tuple(PyTuple_GET_ITEM(pair, 1), subject);
  const Py_ssize_t count = PyTuple_GET_SIZE(values.ptr());
  if (count != PyTuple_GET_SIZE(types.ptr())) {
    reject(PyExc_ValueError, subject, "has %zd values but %zd types", count,
           PyTuple_GET_SIZE(types.ptr()));
  }

  // The block holds the pointers, a null pointer, and then the values. If the kernel takes more
  // parameters than were given, the driver thus reads the null pointer rather than stray memory.
  Packer packer;
  const auto words = static_cast<std::size_t>(2 * count + 1);
  Word* pointers = nullptr;
  if (storage != nullptr && words <= storage->size()) {
    pointers = storage->data();
  } else {
    const nb::object block = new_memory(address_type(), words);
    packer.add_holder(block);
    pointers = reinterpret_cast<Word*>(memory_of(block).address);
  }
  pointers[count] = 0;
  Word* cells = pointers + count + 1;
  for (Py_ssize_t index = 0; index < count; ++index) {
    pointers[index] =
        packer.pack(PyTuple_GET_ITEM(values.ptr(), index), PyTuple_GET_ITEM(types.ptr(), index),
                    cells[index], {subject.name, index});
  }
  return {word_of(pointers), Pointer::unknown, packer.take_holders()};
}

}  // namespace

Pointer to_kernel_parameters(PyObject* value, LaunchStorage* storage, Subject subject) {
  if (PyTuple_Check(value)) return pack_all(value, storage, subject);
  if (PyList_Check(value)) reject_type(subject, "a tuple, (values, types)", value);
  return to_pointer(address_type(), value, Access::read, subject);
}

}  // namespace softcu::python
