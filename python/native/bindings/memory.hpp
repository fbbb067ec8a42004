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

bool is_memory(PyObject* value);
bool is_record(PyObject* value);
inline Memory& memory_of(nb::handle value) { return *reinterpret_cast<Memory*>(value.ptr()); }

/// Checks that `value` is one struct of this type.
Memory& to_record(const Type& type, PyObject* value, Subject subject);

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
