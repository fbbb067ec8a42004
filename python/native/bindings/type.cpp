#include "bindings/type.hpp"

#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "bindings/handle.hpp"
#include "bindings/kernel_parameters.hpp"
#include "bindings/memory.hpp"
#include "bindings/pointer.hpp"

namespace softcu::python {
namespace {

using Kind = Type::Kind;

Word in_range(const Type& type, PyObject* integer, Subject subject) {
  int overflow = 0;
  const long long number = PyLong_AsLongLongAndOverflow(integer, &overflow);
  if (type.kind == Kind::boolean) return number != 0 ? 1 : 0;
  if (overflow == 0 &&
      (number < 0 ? number >= type.least : static_cast<Word>(number) <= type.most)) {
    return static_cast<Word>(number);
  }
  if (overflow > 0) {
    const Word large = PyLong_AsUnsignedLongLong(integer);
    if (PyErr_Occurred() == nullptr && large <= type.most) return large;
  }
  reject(PyExc_OverflowError, subject, "must be from %lld to %llu, not %R",
         static_cast<long long>(type.least), static_cast<unsigned long long>(type.most), integer);
}

/// Converts to a Python int; null if `value` is not a number. A float is truncated, as in C, except
/// that it is not accepted for a void*.
nb::object to_integer(const Type& type, PyObject* value, Subject subject) {
  const PyNumberMethods* number = Py_TYPE(value)->tp_as_number;
  // In the cuFile and NVML modules pointers are plain integers, and a struct converts to its
  // address.
  const bool is_address = type.kind == Kind::handle && !type.python_class.is_valid();
  if (number == nullptr || (is_record(value) && !is_address)) return {};
  // The handles of other packages have __int__ alone. Floats also have __float__.
  const bool is_float = number->nb_float != nullptr && number->nb_index == nullptr;
  if (is_float && type.kind == Kind::address) return {};
  const bool has_index = number->nb_index != nullptr;
  if (!has_index && number->nb_int == nullptr) return {};
  PyObject* integer = has_index ? PyNumber_Index(value) : PyNumber_Long(value);
  if (integer != nullptr) return nb::steal(integer);
  for (PyObject* exception : {PyExc_ValueError, PyExc_OverflowError}) {
    if (is_float && PyErr_ExceptionMatches(exception) != 0) {
      reject(exception, subject, "must be finite, not %R", value);
    }
  }
  if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw nb::python_error();
  PyErr_Clear();
  return {};
}

Word to_real(const Type& type, PyObject* value, Subject subject) {
  const double number = PyFloat_AsDouble(value);
  const bool failed = number == -1 && PyErr_Occurred() != nullptr;
  if (failed && PyErr_ExceptionMatches(PyExc_OverflowError) == 0) {
    reject_type(subject, "a number", value);
  }
  if (failed ||
      (type.size == sizeof(float) && std::isfinite(number) && std::abs(number) > FLT_MAX)) {
    reject(PyExc_OverflowError, subject, "is too large for a %zu-bit float", 8 * type.size);
  }
  Word word = 0;
  if (type.size == sizeof(float)) {
    const auto narrow = static_cast<float>(number);
    std::memcpy(&word, &narrow, sizeof narrow);
  } else {
    std::memcpy(&word, &number, sizeof number);
  }
  return word;
}

template <class Real>
nb::object from_real(Word word) {
  Real number = 0;
  std::memcpy(&number, &word, sizeof number);
  return checked(PyFloat_FromDouble(number));
}

nb::object from_integer(const Type& type, Word word) {
  return checked(type.is_signed ? PyLong_FromLongLong(static_cast<long long>(word))
                                : PyLong_FromUnsignedLongLong(word));
}

nb::object from_characters(const Type& type, const char* start, std::size_t count) {
  const auto size = static_cast<Py_ssize_t>(count);
  return checked(type.is_str ? PyUnicode_DecodeUTF8(start, size, "replace")
                             : PyBytes_FromStringAndSize(start, size));
}

/// Accepts text, a buffer or a list of numbers. Those may be from -128 to 255, since `char` may be
/// signed or unsigned.
nb::object to_bytes(const Type& type, PyObject* value, Subject subject) {
  if (type.is_str && PyUnicode_Check(value)) return checked(PyUnicode_AsUTF8String(value));
  if (PyObject_CheckBuffer(value) != 0) return checked(PyBytes_FromObject(value));
  if (!PyList_Check(value) && !PyTuple_Check(value)) {
    reject_type(subject, type.is_str ? "str" : "bytes", value);
  }
  Type character;
  character.size = 1;
  character.least = INT8_MIN;
  character.most = UINT8_MAX;
  const nb::object array = to_array(character, value, subject);
  return nb::bytes(memory_of(array).address, memory_of(array).count);
}

void write_characters(const Type& type, PyObject* value, char* destination, Subject subject) {
  const nb::object copy = to_bytes(type, value, subject);
  const auto size = static_cast<std::size_t>(PyBytes_GET_SIZE(copy.ptr()));
  // Text must leave room for its zero byte. A list of numbers may fill the whole array.
  const bool is_text = PyUnicode_Check(value) || PyBytes_Check(value);
  const std::size_t room = type.size - (type.is_str && is_text ? 1 : 0);
  if (type.ends_at_zero ? size > room : size != type.size) {
    reject(PyExc_ValueError, subject, "must have %s%zu bytes, not %zu",
           type.ends_at_zero ? "at most " : "", room, size);
  }
  std::memset(destination, 0, type.size);
  std::memcpy(destination, PyBytes_AS_STRING(copy.ptr()), size);
}

void write_array(const Type& type, PyObject* value, char* destination, Memory& root,
                 Subject subject) {
  const nb::object items = to_array(*type.element, value, subject);
  const Memory& source = memory_of(items);
  if (source.size() != type.size) {
    reject(PyExc_ValueError, subject, "must have %zu items, not %zu",
           type.size / type.element->size, source.count);
  }
  copy(source, destination, root);
}

void write_pointer(Pointer pointer, char* destination, Memory& root) {
  std::memcpy(destination, &pointer.address, sizeof pointer.address);
  keep(root, destination, std::move(pointer));
}

Type* make_type(std::string_view kind, std::size_t size, const nb::kwargs& details) {
  static constexpr std::array<std::string_view, 12> kinds = {
      "integer", "boolean", "enumeration", "handle",     "real", "address",
      "text",    "record",  "array",       "characters", "list", "kernel_parameters"};
  const auto* const found = std::find(kinds.begin(), kinds.end(), kind);
  if (found == kinds.end()) throw nb::value_error("unknown kind of type");
  const auto flag = [&](const char* name) {
    return nb::cast<bool>(details.get(name, nb::bool_(false)));
  };
  auto* type = new Type;
  type->kind = static_cast<Kind>(found - kinds.begin());
  type->size = size;
  type->alignment = nb::cast<std::size_t>(details.get("alignment", nb::int_(sizeof(Word))));
  type->is_signed = flag("is_signed");
  type->is_str = flag("is_str");
  type->ends_at_zero = flag("ends_at_zero");
  type->takes_address = flag("takes_address");
  type->element = nb::cast<const Type*>(details.get("element", nb::none()));
  if (details.contains("python_class")) type->python_class = details["python_class"];
  if (details.contains("members")) {
    type->members = details["members"];
    for (const auto [value, member] : nb::cast<nb::dict>(type->members))
      immortal(nb::borrow(member));
  }
  if (details.contains("initial")) type->initial = details["initial"];
  if (size == 0 || size > sizeof(Word)) return type;

  const Word all_ones = ~Word{0} >> (8 * (sizeof(Word) - size));
  type->most = type->kind == Kind::boolean ? 1 : type->is_signed ? all_ones / 2 : all_ones;
  if (type->is_signed || flag("takes_negative"))
    type->least = -static_cast<std::int64_t>(all_ones / 2) - 1;
  return type;
}

}  // namespace

Word to_word_slowly(const Type& type, PyObject* value, Subject subject) {
  if (type.kind == Kind::real) return to_real(type, value, subject);
  if (PyLong_Check(value)) return in_range(type, value, subject);
  if (is_handle(value) && memory_of(value).type->is_same_in_c(type)) return value_of(value);
  const bool is_pointer = type.kind == Kind::handle || type.kind == Kind::address;
  if (is_pointer && value == Py_None) return 0;
  if (const nb::object integer = to_integer(type, value, subject); integer.is_valid()) {
    return in_range(type, integer.ptr(), subject);
  }
  if (Word address = 0; is_pointer && read_ctypes_pointer(value, address)) return address;
  if (!type.python_class.is_valid()) reject_type(subject, "an integer", value);
  reject(PyExc_TypeError, subject, "must be %U or an integer, not %s",
         nb::object(type.python_class.attr("__name__")).ptr(), Py_TYPE(value)->tp_name);
}

nb::object from_word(const Type& type, Word word) {
  word = type.widen(word);
  switch (type.kind) {
    case Kind::boolean:
      return nb::bool_(word != 0);
    case Kind::real:
      return type.size == sizeof(float) ? from_real<float>(word) : from_real<double>(word);
    case Kind::enumeration: {
      const nb::object value = from_integer(type, word);
      PyObject* member = PyDict_GetItem(type.members.ptr(), value.ptr());
      // A newer library may give a value that the tables do not have.
      return member != nullptr ? nb::borrow(member) : type.python_class.attr("_unnamed")(value);
    }
    case Kind::text:
      if (word == 0) return type.takes_address ? nb::object(nb::str("")) : nb::none();
      return from_characters(type, address_of(word), std::strlen(address_of(word)));
    case Kind::handle:
      if (type.python_class.is_valid()) return new_handle(type, word);
      [[fallthrough]];
    default:
      return from_integer(type, word);
  }
}

nb::object read(const Type& type, char* source, Memory& root) {
  if (type.kind == Kind::record || (type.kind == Kind::handle && type.python_class.is_valid())) {
    return new_view(type, source, 1, root);
  }
  if (type.kind == Kind::characters) {
    return from_characters(type, source,
                           type.ends_at_zero ? strnlen(source, type.size) : type.size);
  }
  if (type.kind == Kind::array) {
    return read_items(*type.element, source, type.size / type.element->size, root);
  }
  return from_word(type, type.load(source));
}

void write(const Type& type, PyObject* value, char* destination, Memory& root, Subject subject) {
  switch (type.kind) {
    case Kind::record:
      return copy(memory_of(to_record(type, value, subject)), destination, root);
    case Kind::characters:
      return write_characters(type, value, destination, subject);
    case Kind::array:
      return write_array(type, value, destination, root, subject);
    case Kind::address:
    case Kind::text:
      return write_pointer(to_pointer(type, value, Access::read, subject), destination, root);
    case Kind::list:
      return write_pointer(to_list(*type.element, value, type.takes_address, subject), destination,
                           root);
    case Kind::kernel_parameters:
      return write_pointer(to_kernel_parameters(value, nullptr, subject), destination, root);
    default: {
      const Word word = to_word(type, value, subject);
      std::memcpy(destination, &word, type.size);
    }
  }
}

void add_types(nb::module_& module) {
  nb::class_<Type>(module, "Type").def_ro("size", &Type::size);
  module.def("make_type", [](std::string_view kind, std::size_t size, const nb::kwargs& details) {
    return immortal(nb::cast(make_type(kind, size, details), nb::rv_policy::reference));
  });
  module.def(
      "to_integer",
      [](const Type& type, nb::handle value, const char* subject) {
        return from_integer(type, to_word(type, value.ptr(), {subject}));
      },
      nb::arg(), nb::arg().none(), nb::arg());
  module.def(
      "make_alias_type",
      [](const Type& original, const nb::type_object& python_class) {
        auto* type = new Type(original);
        type->original = &original;
        type->python_class = python_class;
        return type;
      },
      nb::rv_policy::reference);
}

}  // namespace softcu::python
