#include "bindings/field.hpp"

#include <algorithm>

namespace softcu::python {
namespace {

using Kind = Type::Kind;

auto numbers_around(const Field& field, const char* place) {
  return [&field, place](int operand) {
    const Field::Number& number = field.numbers[static_cast<std::size_t>(operand)];
    return number.type->load(place + number.distance);
  };
}

char* place_of(const Field& field, const Memory& memory) {
  if (memory.type != field.owner || memory.count == 0) {
    reject(PyExc_ValueError, {field.subject}, "is not in this object");
  }
  return memory.address + field.offset;
}

nb::object read_list(const Field& field, char* place, Memory& root) {
  const Type& element = *field.type->element;
  char* items = address_of(address_type().load(place));
  std::size_t count = field.extent.evaluate(numbers_around(field, place));
  if (items == nullptr) {
    const nb::object zeroes = new_memory(element, field.is_output ? count : 0);
    Memory& memory = memory_of(zeroes);
    return read_items(element, memory.address, memory.count, memory);
  }
  const Kept* kept = find_kept(root, place);
  if (kept == nullptr || !kept->pointer.holder.is_valid()) {
    return read_items(element, items, count, root);
  }
  // The count field may be unset or too high, so never read past the list that was assigned.
  const std::size_t capacity = kept->pointer.capacity;
  count = count == 0 && !element.takes_address ? capacity : std::min(count, capacity);
  const nb::object holder = kept->pointer.holder;
  return read_items(element, items, count, memory_of(holder).root());
}

PyObject* get(PyObject* self, void* closure) {
  return guarded([&] {
    const Field& field = *static_cast<const Field*>(closure);
    const Type& type = *field.type;
    char* place = place_of(field, memory_of(self));
    Memory& root = memory_of(self).root();
    const MemoryGuard guard(root);
    if (type.kind == Kind::list) return read_list(field, place, root);
    if (type.kind == Kind::array && field.extent.is_known()) {
      const std::size_t used = field.extent.evaluate(numbers_around(field, place));
      return read_items(*type.element, place, std::min(used, type.size / type.element->size), root);
    }
    return read(type, place, root);
  });
}

void write_count(const Field& field, std::size_t count, char* place, Memory& root) {
  const Field::Number& number = field.numbers[0];
  write(*number.type, nb::int_(count).ptr(), place + number.distance, root, {field.subject});
}

/// Assigns to an array whose count is another field. Any list that fits is accepted, and sets it.
void write_counted_array(const Field& field, PyObject* value, char* place, Memory& root) {
  const Type& element = *field.type->element;
  const nb::object items = to_array(element, value, {field.subject});
  const Memory& source = memory_of(items);
  if (source.size() > field.type->size) {
    reject(PyExc_ValueError, {field.subject}, "must have at most %zu items, not %zu",
           field.type->size / element.size, source.count);
  }
  write_count(field, source.count, place, root);
  std::memset(place, 0, field.type->size);
  copy(source, place, root);
}

int set(PyObject* self, PyObject* value, void* closure) {
  return guarded(-1, [&] {
    const Field& field = *static_cast<const Field*>(closure);
    char* place = place_of(field, memory_of(self));
    Memory& root = memory_of(self).root();
    const MemoryGuard guard(root);
    if (value == nullptr) reject(PyExc_TypeError, {field.subject}, "cannot be deleted");
    if (root.is_read_only) reject(PyExc_ValueError, {field.subject}, "is read-only");
    const Kind kind = field.type->kind;
    if (kind == Kind::array && field.sets_count) {
      write_counted_array(field, value, place, root);
      return 0;
    }
    write(*field.type, value, place, root, {field.subject});
    if (kind == Kind::list || kind == Kind::address) {
      Kept* kept = find_kept(root, place);
      if (kept != nullptr) kept->field = &field;
      if (kept != nullptr && field.sets_count && kept->pointer.capacity != Pointer::unknown) {
        write_count(field, kept->pointer.capacity, place, root);
      }
    } else if (kind == Kind::handle && PyCallable_Check(value) != 0) {
      keep(root, place, {field.type->load(place), Pointer::unknown, nb::borrow(value)});
    }
    return 0;
  });
}

nb::object make_field(const Type& owner, const nb::str& name, const nb::str& subject,
                      std::size_t offset, const Type& type, nb::handle extent,
                      const nb::list& numbers, bool sets_count, bool is_output) {
  auto* field =
      new Field{lasting(subject), &owner, offset, &type, Extent(extent), {}, sets_count, is_output};
  for (const nb::handle number : numbers) {
    field->numbers.push_back(
        {nb::cast<std::ptrdiff_t>(number[0]), nb::cast<const Type*>(number[1])});
  }
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it lasts as long as the class.
  return checked(PyDescr_NewGetSet(owner.class_object(),
                                   new PyGetSetDef{lasting(name), get, set, nullptr, field}));
}

}  // namespace

void check_kept(const Memory& memory, int depth) {
  constexpr int deepest = 8;  // A struct can be made to point to itself.
  for (const Kept& kept : all_kept(memory.root())) {
    const bool is_inside =
        kept.place >= memory.address && kept.place < memory.address + memory.size();
    // `copy` also keeps owners at odd offsets.
    const bool is_pointer = (kept.place - memory.address) % 2 == 0;
    if (!is_inside || !is_pointer || kept.pointer.address != address_type().load(kept.place)) {
      continue;
    }
    if (kept.field != nullptr && kept.field->extent.is_known()) {
      kept.field->extent.check(kept.pointer.capacity,
                               kept.field->type->kind == Kind::list ? "items" : "bytes",
                               {kept.field->subject}, numbers_around(*kept.field, kept.place));
    }
    const nb::handle holder = kept.pointer.holder;
    if (depth < deepest && holder.is_valid() && is_memory(holder.ptr())) {
      check_lengths(memory_of(holder), depth + 1);
    }
  }
}

void add_fields(nb::module_& module) {
  module.def("make_field", make_field, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none(), nb::arg(), nb::arg(), nb::arg());
}

}  // namespace softcu::python
