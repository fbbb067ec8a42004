#include "bindings/arguments.hpp"

#include <algorithm>

#include "bindings/field.hpp"

namespace softcu::python {
namespace {

using Kind = Type::Kind;
using Mode = Parameter::Mode;

/// Fills in the `version` that starts many of NVML's structs, unless the caller has set it.
void set_version(const Parameter& parameter, const Memory& memory) {
  if (parameter.constant == 0 || memory.root().is_read_only) return;
  std::uint32_t version = 0;
  std::memcpy(&version, memory.address, sizeof version);
  if (version == 0) std::memcpy(memory.address, &parameter.constant, sizeof version);
}

void check_writable(const Parameter& parameter, const Memory& memory) {
  if (parameter.is_written && memory.root().is_read_only) {
    reject(PyExc_ValueError, {parameter.subject}, "must be writable");
  }
}

/// Passes a list without copying it if possible, so that the caller sees what C writes there. That
/// works for a list of one struct or handle, and for a buffer of the right integers. For any other
/// value the result has no holder.
Pointer in_place(const Parameter& parameter, PyObject* value) {
  const Type& element = *parameter.type;
  if (element.kind == Kind::integer) return to_integer_buffer(element, value);
  if ((!PyList_Check(value) && !PyTuple_Check(value)) || PySequence_Fast_GET_SIZE(value) != 1) {
    return {};
  }
  const nb::object item = checked(PySequence_GetItem(value, 0));
  nb::object own = as_memory(element, item.ptr(), {parameter.subject, 0});
  if (!own.is_valid() || memory_of(own).count != 1) return {};
  return {word_of(memory_of(own).address), 1, std::move(own)};
}

}  // namespace

Arguments::Arguments(const Function& function, PyObject* const* inputs, Words& words)
    : function_(function), inputs_(inputs), words_(words) {
  for (const Parameter& value : function.values) cells_[value.position] = words[value.position];
  for (const Parameter& parameter : function.others) convert(parameter);
}

void Arguments::convert(const Parameter& parameter) {
  Word& word = words_[parameter.position];
  Word& cell = cells_[parameter.position];
  cell = 0;
  const Subject subject{parameter.subject};
  const nb::object given = prepared(parameter);
  PyObject* value = given.ptr();
  switch (parameter.mode) {
    case Mode::value:
      word = word_of(memory_of(to_record(*parameter.type, value, subject)).address);
      break;
    case Mode::constant:
      word = cell = parameter.constant;
      break;
    case Mode::reference:
      word = reference(parameter, value);
      break;
    case Mode::counter:
      cell = parameter.constant;
      word = word_of(&cell);
      break;
    case Mode::output:
      word = output(parameter);
      break;
    case Mode::buffer: {
      const Access access = parameter.is_written ? Access::write : Access::read;
      Pointer pointer = to_pointer(*parameter.type, value, access, subject);
      check_extent(parameter, pointer, "bytes");
      word = hold(parameter, std::move(pointer));
      break;
    }
    case Mode::list:
      word = list(parameter, value);
      break;
    case Mode::output_list:
      word = output_list(parameter);
      break;
    case Mode::borrowed_list:
      word = word_of(&cell);
      break;
    case Mode::kernel_parameters:
      word =
          hold(parameter, to_kernel_parameters(value, has_launch_ ? nullptr : &launch_, subject));
      has_launch_ = true;
      break;
  }
}

nb::object Arguments::prepared(const Parameter& parameter) const {
  if (parameter.input == Parameter::none) return {};
  if (!parameter.prepare.is_valid()) return nb::borrow(inputs_[parameter.input]);
  const nb::dict all;
  for (std::size_t index = 0; index < function_.input_count; ++index) {
    all[function_.names[index]] = nb::handle(inputs_[index]);
  }
  return parameter.prepare(nb::handle(inputs_[parameter.input]), all);
}

const Type& Arguments::type_of(const Parameter& parameter) const {
  if (parameter.type != nullptr) return *parameter.type;
  const Word attribute = cells_[static_cast<std::size_t>(parameter.selector)];
  return nb::cast<const Type&>(parameter.choices(attribute));
}

Word Arguments::hold(const Parameter& parameter, Pointer pointer) {
  holders_[parameter.position] = std::move(pointer.holder);
  return pointer.address;
}

void Arguments::check_extent(const Parameter& parameter, const Pointer& pointer,
                             const char* unit) const {
  if (pointer.capacity == Pointer::unknown || !parameter.extent.is_known()) return;
  parameter.extent.check(pointer.capacity, unit, {parameter.subject}, [this](int position) {
    return cells_[static_cast<std::size_t>(position)];
  });
}

Word Arguments::reference(const Parameter& parameter, PyObject* value) {
  const Type& type = type_of(parameter);
  const Subject subject{parameter.subject};
  if (value == Py_None && parameter.is_optional) return 0;
  if (type.kind == Kind::record) {
    if (type.takes_address && PyLong_Check(value)) return to_word(address_type(), value, subject);
    const nb::object record = to_record(type, value, subject);
    const Memory& memory = memory_of(record);
    check_writable(parameter, memory);
    check_lengths(memory);
    set_version(parameter, memory);
    return word_of(memory.address);
  }
  // A handle is passed by its own address, so that the caller sees what the function writes to it.
  // nvrtcDestroyProgram, for example, sets it to null.
  if (is_memory(value) && memory_of(value).type->is_same_in_c(type)) {
    holders_[parameter.position] = nb::borrow(value);
    return word_of(memory_of(value).address);
  }
  cells_[parameter.position] = to_word(type, value, subject);
  return word_of(&cells_[parameter.position]);
}

Word Arguments::output(const Parameter& parameter) {
  const Type& type = type_of(parameter);
  if (type.kind != Kind::record) return word_of(&cells_[parameter.position]);
  const Memory& memory = memory_of(holders_[parameter.position] = new_memory(type, 1));
  set_version(parameter, memory);
  return word_of(memory.address);
}

Word Arguments::list(const Parameter& parameter, PyObject* value) {
  const Subject subject{parameter.subject};
  Pointer pointer = in_place(parameter, value);
  if (!pointer.holder.is_valid()) {
    pointer = to_list(*parameter.type, value, parameter.takes_address, subject);
  }
  if (pointer.address == 0 && parameter.is_optional) return 0;
  check_extent(parameter, pointer, "items");
  if (pointer.holder.is_valid() && is_memory(pointer.holder.ptr())) {
    check_writable(parameter, memory_of(pointer.holder));
    check_lengths(memory_of(pointer.holder));
  }
  return hold(parameter, std::move(pointer));
}

Word Arguments::output_list(const Parameter& parameter) {
  const std::size_t count = parameter.extent.evaluate(
      [this](int position) { return cells_[static_cast<std::size_t>(position)]; });
  constexpr std::size_t most_bytes = std::size_t{1} << 32U;
  if (count > most_bytes / parameter.type->size) {
    reject(PyExc_ValueError, {parameter.subject}, "is negative or too large");
  }
  const Memory& memory =
      memory_of(holders_[parameter.position] = new_memory(*parameter.type, count));
  // Text from the driver and the runtime is padded with spaces, as it is by cuda.bindings.
  if (parameter.type->kind == Kind::characters && !parameter.type->ends_at_zero)
    std::memset(memory.address, ' ', count);
  return count != 0 || parameter.type->kind == Kind::characters ? word_of(memory.address) : 0;
}

bool Arguments::grow_lists() {
  bool has_grown = false;
  for (const Parameter& parameter : function_.others) {
    if (parameter.mode != Mode::output_list || parameter.used == Parameter::none) continue;
    const Word wanted = cells_[static_cast<std::size_t>(parameter.used)];
    if (wanted <= memory_of(holders_[parameter.position]).count) continue;
    words_[parameter.position] = output_list(parameter);
    has_grown = true;
  }
  return has_grown;
}

bool Arguments::counted_nothing() const {
  bool has_lists = false;
  for (const Parameter& parameter : function_.others) {
    if (parameter.mode != Mode::output_list || parameter.used == Parameter::none) continue;
    if (cells_[static_cast<std::size_t>(parameter.used)] != 0) return false;
    has_lists = true;
  }
  return has_lists;
}

nb::object Arguments::filled_list(const Parameter& parameter) {
  const Type& element = *parameter.type;
  Memory& memory = memory_of(holders_[parameter.position]);
  if (element.kind == Kind::characters) {
    Type whole = element;
    whole.size = memory.count;
    return read(whole, memory.address, memory);
  }
  const std::size_t count =
      parameter.used == Parameter::none
          ? memory.count
          : std::min<std::size_t>(memory.count, cells_[static_cast<std::size_t>(parameter.used)]);
  const nb::object items = read_items(element, memory.address, count, memory);
  return parameter.finish.is_valid() ? parameter.finish(items) : items;
}

nb::object Arguments::result(const Parameter& parameter) {
  const Word cell = cells_[parameter.position];
  if (parameter.mode == Mode::output_list) return filled_list(parameter);
  if (parameter.mode == Mode::borrowed_list) {
    // Copy the items, since the library's array is valid only until its next call.
    const std::size_t count = cell != 0 ? cells_[static_cast<std::size_t>(parameter.used)] : 0;
    const nb::object items = new_memory(*parameter.type, count);
    Memory& memory = memory_of(items);
    if (count != 0) std::memcpy(memory.address, address_of(cell), memory.size());
    return read_items(*parameter.type, memory.address, count, memory);
  }
  if (holders_[parameter.position].is_valid()) return holders_[parameter.position];
  if (words_[parameter.position] == 0) return nb::none();
  return from_word(type_of(parameter), cell);
}

}  // namespace softcu::python
