// The Python objects that hold C values: handles, structs and arrays.
//
// An object either has memory of its own, and is called a root, or is a view into a root, as a
// struct's nested member is. When a pointer field is set to a Python buffer or list, the root
// records that in a `Kept`. This keeps the target alive, and lets its length be checked at a call.
#pragma once

#include <vector>

#include "bindings/pointer.hpp"

namespace softcu::python {

struct Field;

/// What the pointer at `place` was last set to.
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
  Memory* parent;  ///< For a view, the root that it points into; otherwise null

  void* allocation;
  PyObject* exporter;  ///< Keeps foreign memory alive
  std::vector<Kept>* kept;
  bool is_read_only;
  Word cell;  ///< A handle's own storage

  std::size_t size() const { return count * type->size; }
  Memory& root() { return parent != nullptr ? *parent : *this; }
  const Memory& root() const { return parent != nullptr ? *parent : *this; }
};

/// Hold one while you read or change `root.kept` or the pointers that it describes. It is a
/// critical section in free-threaded Python, and does nothing where there is a GIL.
struct MemoryGuard : nb::ft_object_guard {
  explicit MemoryGuard(const Memory& root)
      : nb::ft_object_guard(reinterpret_cast<PyObject*>(const_cast<Memory*>(&root))) {}
};

/// Returns a copy of `root.kept`, since other code may change the original during the caller's
/// loop.
std::vector<Kept> all_kept(const Memory& root);

bool is_memory(PyObject* value);
bool is_record(PyObject* value);
inline Memory& memory_of(nb::handle value) { return *reinterpret_cast<Memory*>(value.ptr()); }

/// Returns `value` if it holds this type, or a view if it is cuda.bindings' struct of this type.
/// Otherwise returns null.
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

/// Makes a subclass of `base`. Unlike with `type()`, its objects are not tracked by the garbage
/// collector, which makes them cheaper.
PyTypeObject* make_class(const char* name, PyTypeObject* base, std::vector<PyType_Slot> slots);
const Type& type_of_class(PyTypeObject* python_class);

/// An object that has no address yet.
nb::object allocate(PyTypeObject* python_class, const Type& type, std::size_t count);

nb::object new_handle(const Type& type, Word value);
nb::object new_memory(const Type& type, std::size_t count);
nb::object new_view(const Type& type, char* address, std::size_t count, Memory& root);

/// Reads consecutive elements as a list or, for cuFile's and NVML's structs, as an array of
/// structs.
nb::object read_items(const Type& element, char* source, std::size_t count, Memory& root);

/// The record for the pointer at `place`. Null if there is none, or if the pointer has since been
/// overwritten in some other way, such as through a union.
Kept* find_kept(const Memory& root, const char* place);
void keep(Memory& root, char* place, Pointer pointer, const Field* field = nullptr);

/// Copies a value's bytes into `root`, which then also keeps alive whatever its pointers point to.
void copy(const Memory& source, char* destination, Memory& root);

}  // namespace softcu::python
