// The Python objects that hold C values: handles, structs and arrays.
#pragma once

#include <vector>

#include "bindings/pointer.hpp"

namespace softcu::python {

struct Field;

/// What a pointer inside some memory was last set to.
struct Kept {
  char* place;
  Pointer pointer;
  const Field* field;  ///< Null unless it was set through a struct's field
};

/// Python allocates these zeroed, and runs no constructor.
struct Memory {
  PyObject_HEAD char* address;
  const Type* type;
  std::size_t count;
  Memory* parent;  ///< For a view, the object that it looks into; never itself a view

  void* allocation;
  PyObject* exporter;  ///< Keeps foreign memory alive
  std::vector<Kept>* kept;
  bool is_read_only;
  Word cell;  ///< A handle's own storage

  std::size_t size() const { return count * type->size; }
  Memory& root() { return parent != nullptr ? *parent : *this; }
  const Memory& root() const { return parent != nullptr ? *parent : *this; }
};

/// Without the GIL, hold one while you read or change `root.kept` and the pointers that it stands
/// for.
struct MemoryGuard : nb::ft_object_guard {
  explicit MemoryGuard(const Memory& root)
      : nb::ft_object_guard(reinterpret_cast<PyObject*>(const_cast<Memory*>(&root))) {}
};

/// A copy of `root.kept`, which other code may change while the caller works through it.
std::vector<Kept> all_kept(const Memory& root);

bool is_memory(PyObject* value);
bool is_record(PyObject* value);
inline Memory& memory_of(nb::handle value) { return *reinterpret_cast<Memory*>(value.ptr()); }

/// `value` itself if it holds this type, or a view of another package's struct. Otherwise null.
nb::object as_memory(const Type& type, PyObject* value, Subject subject);

/// As as_memory, but raises unless that is one struct.
nb::object to_record(const Type& type, PyObject* value, Subject subject);

template <class Function>
PyType_Slot slot(int number, Function* function) {
  return {number, reinterpret_cast<void*>(function)};
}

inline nb::handle object_of(PyTypeObject* python_class) {
  return reinterpret_cast<PyObject*>(python_class);
}

/// Unlike those that `type` makes, these classes spare their objects the garbage collector.
PyTypeObject* make_class(const char* name, PyTypeObject* base, std::vector<PyType_Slot> slots);
const Type& type_of_class(PyTypeObject* python_class);

/// An object that has no address yet.
nb::object allocate(PyTypeObject* python_class, const Type& type, std::size_t count);

nb::object new_handle(const Type& type, Word value);
nb::object new_memory(const Type& type, std::size_t count);
nb::object new_view(const Type& type, char* address, std::size_t count, Memory& root);

/// A list; but where the module has arrays of structs, one of those.
nb::object read_items(const Type& element, char* source, std::size_t count, Memory& root);

/// Null if the pointer at `place` has been changed in some other way since, as through a union.
Kept* find_kept(const Memory& root, const char* place);
void keep(Memory& root, char* place, Pointer pointer, const Field* field = nullptr);

/// Copies the bytes, and shares what they point to.
void copy(const Memory& source, char* destination, Memory& root);

}  // namespace softcu::python
