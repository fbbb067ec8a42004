#include "bindings/memory.hpp"

#include <algorithm>
#include <cstdlib>

#include "bindings/foreign.hpp"
#include "bindings/handle.hpp"

namespace softcu::python {
namespace {

PyTypeObject* memory_class = nullptr;
PyTypeObject* record_class = nullptr;
/// "_type", interned because Python caches a class's attribute lookup only for an interned name.
PyObject* type_attribute = nullptr;

PyTypeObject* class_for(const Type& type, std::size_t count) {
  const bool is_one_handle =
      type.kind == Type::Kind::handle && type.python_class.is_valid() && count == 1;
  return type.kind == Type::Kind::record || is_one_handle ? type.class_object() : memory_class;
}

void give_storage(Memory& memory) {
  const Type& type = *memory.type;
  if (memory.count > (PY_SSIZE_T_MAX - type.alignment) / type.size) throw std::bad_alloc();
  // calloc leaves the pages of a large array untouched.
  memory.allocation = std::calloc(memory.size() + type.alignment, 1);
  if (memory.allocation == nullptr) throw std::bad_alloc();
  memory.address = static_cast<char*>(memory.allocation) +
                   (type.alignment - word_of(memory.allocation) % type.alignment) % type.alignment;
  if (!type.initial.is_valid()) return;
  for (std::size_t offset = 0; offset < memory.size(); offset += type.size) {
    std::memcpy(memory.address + offset, PyBytes_AS_STRING(type.initial.ptr()), type.size);
  }
}

void destroy(PyObject* self) {
  const Memory& memory = memory_of(self);
  delete memory.kept;
  std::free(memory.allocation);
  Py_XDECREF(memory.exporter);
  Py_XDECREF(memory.parent);
  PyTypeObject* python_class = Py_TYPE(self);
  python_class->tp_free(self);
  Py_DECREF(python_class);
}

nb::object make_record(PyTypeObject* python_class, std::size_t count, char* foreign) {
  nb::object record = allocate(python_class, type_of_class(python_class), count);
  memory_of(record).address = foreign;
  if (foreign == nullptr) give_storage(memory_of(record));
  return record;
}

PyObject* construct_record(PyTypeObject* python_class, PyObject* arguments, PyObject* keywords) {
  static const char* names[] = {"_ptr", nullptr};
  PyObject* foreign = Py_None;
  if (PyArg_ParseTupleAndKeywords(arguments, keywords, "|O", const_cast<char**>(names), &foreign) ==
      0) {
    return nullptr;
  }
  return guarded([&] {
    return make_record(python_class, 1,
                       address_of(to_word(address_type(), foreign, {"argument '_ptr'"})));
  });
}

int export_record(PyObject* self, Py_buffer* buffer, int flags) {
  const Memory& memory = memory_of(self);
  return PyBuffer_FillInfo(buffer, self, memory.address, static_cast<Py_ssize_t>(memory.size()),
                           static_cast<int>(memory.root().is_read_only), flags);
}

PyObject* get_address(PyObject* self, PyObject* /*unused*/) {
  return PyLong_FromVoidPtr(memory_of(self).address);
}

Memory& checked_record(nb::handle value) {
  if (!is_record(value.ptr())) reject_type({"the object"}, "a struct", value.ptr());
  return memory_of(value);
}

/// The functions behind `Records` in _structs.py, whose objects may be arrays of structs.
void add_array_functions(nb::module_& module) {
  module.def(
      "make_records",
      [](const nb::type_object& python_class, std::size_t count, Word address, nb::handle exporter,
         bool is_read_only) {
        auto* record_type = reinterpret_cast<PyTypeObject*>(python_class.ptr());
        if (PyType_IsSubtype(record_type, record_class) == 0) throw nb::type_error("not a struct");
        nb::object records = make_record(record_type, count, address_of(address));
        memory_of(records).exporter = exporter.inc_ref().ptr();
        memory_of(records).is_read_only = is_read_only;
        return records;
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("count_records", [](nb::handle records) { return checked_record(records).count; });
  module.def("slice_records", [](nb::handle records, std::size_t first, std::size_t count) {
    Memory& memory = checked_record(records);
    if (first > memory.count || count > memory.count - first) throw nb::index_error();
    return new_view(*memory.type, memory.address + first * memory.type->size, count, memory.root());
  });
}

}  // namespace

bool is_memory(PyObject* value) { return PyObject_TypeCheck(value, memory_class) != 0; }
bool is_record(PyObject* value) { return PyObject_TypeCheck(value, record_class) != 0; }

PyTypeObject* make_class(const char* name, PyTypeObject* base, std::vector<PyType_Slot> slots) {
  slots.insert(slots.end(), {slot(Py_tp_dealloc, destroy), {0, nullptr}});
  const unsigned flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE |
                         (base == nullptr ? Py_TPFLAGS_DISALLOW_INSTANTIATION : 0);
  PyType_Spec spec = {name, sizeof(Memory), 0, flags, slots.data()};
  PyObject* made = PyType_FromSpecWithBases(&spec, reinterpret_cast<PyObject*>(base));
  return reinterpret_cast<PyTypeObject*>(immortal(checked(made)).release().ptr());
}

const Type& type_of_class(PyTypeObject* python_class) {
  return nb::cast<const Type&>(nb::getattr(object_of(python_class), type_attribute));
}

nb::object allocate(PyTypeObject* python_class, const Type& type, std::size_t count) {
  nb::object object = checked(python_class->tp_alloc(python_class, 0));
  memory_of(object).type = &type;
  memory_of(object).count = count;
  return object;
}

nb::object as_memory(const Type& type, PyObject* value, Subject subject) {
  if (is_memory(value)) {
    return memory_of(value).type->is_same_in_c(type) ? nb::borrow(value) : nb::object();
  }
  if (type.kind != Type::Kind::record) return {};
  return view_of_foreign_struct(type, value, subject);
}

nb::object to_record(const Type& type, PyObject* value, Subject subject) {
  nb::object record = as_memory(type, value, subject);
  if (!record.is_valid()) reject_type(subject, type.class_object()->tp_name, value);
  if (memory_of(record).count != 1) {
    reject(PyExc_ValueError, subject, "must be one struct, not %zu", memory_of(record).count);
  }
  return record;
}

nb::object new_handle(const Type& type, Word value) {
  nb::object handle = allocate(type.class_object(), type, 1);
  Memory& memory = memory_of(handle);
  memory.cell = value;
  memory.address = reinterpret_cast<char*>(&memory.cell);
  return handle;
}

nb::object new_memory(const Type& type, std::size_t count) {
  nb::object object = allocate(class_for(type, count), type, count);
  give_storage(memory_of(object));
  return object;
}

nb::object new_view(const Type& type, char* address, std::size_t count, Memory& root) {
  nb::object view = allocate(class_for(type, count), type, count);
  memory_of(view).address = address;
  memory_of(view).parent = &root;
  Py_INCREF(&root);
  return view;
}

nb::object read_items(const Type& element, char* source, std::size_t count, Memory& root) {
  if (element.kind == Type::Kind::record && element.takes_address) {
    return new_view(element, source, count, root);
  }
  nb::list items;
  for (; count > 0; --count, source += element.size) {
    items.append(element.is_integral() ? from_word(element, element.load(source))
                                       : read(element, source, root));
  }
  return items;
}

Kept* find_kept(const Memory& root, const char* place) {
  if (root.kept == nullptr) return nullptr;
  for (Kept& kept : *root.kept) {
    if (kept.place == place && kept.pointer.address == address_type().load(place)) return &kept;
  }
  return nullptr;
}

void keep(Memory& root, char* place, Pointer pointer, const Field* field) {
  if (root.kept == nullptr) {
    if (pointer.capacity == Pointer::unknown && !pointer.holder.is_valid()) return;
    root.kept = new std::vector<Kept>;
  }
  // Entries are sorted by place and searched from the end, so filling a long list takes linear
  // time.
  auto next = root.kept->end();
  while (next != root.kept->begin() && next[-1].place >= place) --next;
  Kept kept{place, std::move(pointer), field};
  if (next != root.kept->end() && next->place == place) {
    std::swap(*next, kept);  // The old holder is released last, as that may run any code.
  } else {
    root.kept->insert(next, std::move(kept));
  }
}

std::vector<Kept> all_kept(const Memory& root) {
  const MemoryGuard guard(root);
  return root.kept != nullptr ? *root.kept : std::vector<Kept>();
}

void copy(const Memory& source, char* destination, Memory& root) {
  // Take a snapshot of the source first, and only then write. Python may release the caller's guard
  // on `root` while this thread waits for the source's, so the two steps must not be interleaved.
  std::string bytes;
  std::vector<Kept> shared;
  {
    const MemoryGuard guard(source.root());
    bytes.assign(source.address, source.size());
    if (source.root().kept != nullptr) shared = *source.root().kept;
  }
  bytes.copy(destination, bytes.size());
  for (const Kept& kept : shared) {
    if (kept.place < source.address || kept.place >= source.address + source.size()) continue;
    keep(root, destination + (kept.place - source.address), kept.pointer, kept.field);
  }
  // A struct of cuda.bindings owns what its fields point to, so the copy must keep that struct
  // alive. It is recorded at an odd offset, where no pointer can start. Assigning to a field
  // therefore never releases it; only the next copy to this place does.
  PyObject* exporter = source.root().exporter;
  const bool has_owner =
      exporter != nullptr && exporter != Py_None && !PyMemoryView_Check(exporter);
  if (has_owner && source.size() >= sizeof(Word)) {
    keep(root, destination + 1, {0, Pointer::unknown, nb::borrow(exporter)});
  }
}

void add_memory(nb::module_& module) {
  static PyMethodDef methods[] = {
      {"getPtr", get_address, METH_NOARGS, "The address of the C value."}, {}};
  type_attribute = checked(PyUnicode_InternFromString("_type")).release().ptr();
  memory_class = make_class("softcu._native.Memory", nullptr, {{Py_tp_methods, methods}});
  record_class =
      make_class("softcu._native.Record", memory_class,
                 {slot(Py_tp_new, construct_record), slot(Py_bf_getbuffer, export_record)});
  module.attr("Memory") = object_of(memory_class);
  module.attr("Record") = object_of(record_class);
  add_handles(module, memory_class);
  module.def(
      "make_array",
      [](const Type& element, nb::handle items, const char* subject) {
        return to_array(element, items.ptr(), {subject});
      },
      nb::arg(), nb::arg().none(), nb::arg());
  module.def("make_cell", [](const Type& type) { return new_memory(type, 1); });
  module.def("read_cell", [](nb::handle cell) {
    if (!is_memory(cell.ptr()) || memory_of(cell).count != 1) throw nb::type_error("not a cell");
    return read(*memory_of(cell).type, memory_of(cell).address, memory_of(cell).root());
  });
  add_array_functions(module);
}

}  // namespace softcu::python
