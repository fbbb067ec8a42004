#include "bindings/pointer.hpp"

#include "bindings/memory.hpp"

namespace softcu::python {
namespace {

/// Gives C a scratch copy of a bytes object of length 0 or 1. Python shares those objects across
/// the whole process, so C must never write to one. A caller passes one as a buffer when it makes
/// room for an empty log with b" " * n.
Pointer private_copy(PyObject* bytes) {
  thread_local Word sink = 0;
  sink = static_cast<unsigned char>(PyBytes_AS_STRING(bytes)[0]);
  return {word_of(&sink), static_cast<std::size_t>(PyBytes_GET_SIZE(bytes)), {}};
}

Pointer to_text(const Type& type, PyObject* value, Subject subject) {
  if (type.takes_address && (value == Py_None || is_number(value))) {
    return {to_word(address_type(), value, subject), Pointer::unknown, {}};
  }
  if (type.is_str && PyUnicode_Check(value)) {
    const char* text = PyUnicode_AsUTF8(value);
    if (text == nullptr) reject(PyExc_ValueError, subject, "cannot be encoded as UTF-8");
    return {word_of(text), Pointer::unknown, nb::borrow(value)};
  }
  // Only these two are sure to end in a zero byte; other buffers are not.
  if (!PyBytes_Check(value) && !PyByteArray_Check(value)) {
    reject_type(subject, type.is_str ? "str" : "bytes", value);
  }
  return to_buffer(value, Access::read, subject);
}

int export_list(PyObject* self, Py_buffer* buffer, int flags) {
  buffer->obj = nullptr;
  const nb::object packed = nb::steal(PyObject_CallMethod(self, "_packed", nullptr));
  return packed.is_valid() ? PyObject_GetBuffer(packed.ptr(), buffer, flags) : -1;
}

}  // namespace

bool is_number(PyObject* value) {
  const PyNumberMethods* number = Py_TYPE(value)->tp_as_number;
  const bool is_numeric =
      number != nullptr && (number->nb_index != nullptr || number->nb_float != nullptr);
  return is_numeric && PySequence_Check(value) == 0;
}

const Type& address_type() {
  static const Type* const type = [] {
    auto* made = new Type;
    made->kind = Type::Kind::address;
    made->size = made->alignment = sizeof(Word);
    made->most = ~Word{0};
    return made;
  }();
  return *type;
}

Pointer to_buffer(PyObject* value, Access access, Subject subject) {
  if (PyBytes_Check(value)) {
    // Callers of cuda.bindings pass bytes as buffers to be filled.
    const auto size = static_cast<std::size_t>(PyBytes_GET_SIZE(value));
    if (access == Access::write && size <= 1) return private_copy(value);
    return {word_of(PyBytes_AS_STRING(value)), size, nb::borrow(value)};
  }
  PyObject* made = PyMemoryView_FromObject(value);
  if (made == nullptr) reject_type(subject, "a buffer", value);
  nb::object view = nb::steal(made);
  const Py_buffer* buffer = PyMemoryView_GET_BUFFER(made);
  if (PyBuffer_IsContiguous(buffer, 'A') == 0) {
    reject(PyExc_ValueError, subject, "must be contiguous");
  }
  if (access == Access::write && buffer->readonly != 0) {
    reject(PyExc_ValueError, subject, "must be writable");
  }
  return {word_of(buffer->buf), static_cast<std::size_t>(buffer->len), std::move(view)};
}

Pointer to_pointer(const Type& type, PyObject* value, Access access, Subject subject) {
  if (type.kind == Type::Kind::text) return to_text(type, value, subject);
  if (PyObject_CheckBuffer(value) != 0 && !is_number(value))
    return to_buffer(value, access, subject);
  const PyNumberMethods* number = Py_TYPE(value)->tp_as_number;
  const bool is_integer =
      number != nullptr && (number->nb_int != nullptr || number->nb_index != nullptr);
  if (value != Py_None && !is_integer) reject_type(subject, "an address, a buffer or None", value);
  return {to_word(type, value, subject), Pointer::unknown, {}};
}

nb::object to_array(const Type& element, PyObject* value, Subject subject) {
  if (PySequence_Check(value) == 0 || PyUnicode_Check(value) ||
      (PyBytes_Check(value) && element.size != 1)) {
    reject_type(subject, "a sequence", value);
  }
  // A copy, since converting an item may run code that changes a list.
  const nb::object items = checked(PySequence_Tuple(value));
  const Py_ssize_t count = PyTuple_GET_SIZE(items.ptr());
  nb::object array = new_memory(element, static_cast<std::size_t>(count));
  Memory& memory = memory_of(array);
  char* destination = memory.address;
  for (Py_ssize_t index = 0; index < count; ++index, destination += element.size) {
    write(element, PyTuple_GET_ITEM(items.ptr(), index), destination, memory,
          {subject.name, index});
  }
  return array;
}

Pointer to_integer_buffer(const Type& element, PyObject* value) {
  if (PyObject_CheckBuffer(value) == 0 || is_number(value)) return {};
  nb::object view = nb::steal(PyMemoryView_FromObject(value));
  if (!view.is_valid()) {
    PyErr_Clear();
    return {};
  }
  const Py_buffer& buffer = *PyMemoryView_GET_BUFFER(view.ptr());
  std::string_view format = buffer.format;
  if (format.find_first_of("@=<") == 0) format.remove_prefix(1);
  const std::string_view codes = element.is_signed ? "bhilqn" : "BHILQN";
  const bool fits = format.size() == 1 && codes.find(format[0]) != std::string_view::npos &&
                    static_cast<std::size_t>(buffer.itemsize) == element.size && buffer.len != 0 &&
                    buffer.readonly == 0 && PyBuffer_IsContiguous(&buffer, 'C') != 0;
  if (!fits) return {};
  return {word_of(buffer.buf), static_cast<std::size_t>(buffer.len) / element.size,
          std::move(view)};
}

Pointer to_list(const Type& element, PyObject* value, bool takes_address, Subject subject) {
  if (value == Py_None) return {0, 0, {}};
  if (takes_address && !is_memory(value) && is_number(value)) {
    return {to_word(address_type(), value, subject), Pointer::unknown, {}};
  }
  nb::object array = as_memory(element, value, subject);
  if (!array.is_valid()) array = to_array(element, value, subject);
  const Memory& memory = memory_of(array);
  return {memory.count != 0 ? word_of(memory.address) : 0, memory.count, std::move(array)};
}

void add_buffers(nb::module_& module) {
  // The base of `Numbers` in _numbers.py. Before Python 3.12, only C can define a buffer class.
  PyType_Slot slots[] = {slot(Py_bf_getbuffer, export_list), {0, nullptr}};
  PyType_Spec spec = {"softcu._native.BufferList", 0, 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                      slots};
  module.attr("BufferList") =
      checked(PyType_FromSpecWithBases(&spec, object_of(&PyList_Type).ptr()));
  module.attr("TooShortError") = nb::handle(too_short_error());
  module.def("buffer_address", [](nb::handle buffer) {
    return to_buffer(buffer.ptr(), Access::read, {"argument 'buffer'"}).address;
  });
  module.def(
      "buffer_length",
      [](nb::handle value, const char* subject) -> nb::object {
        const Pointer pointer = to_pointer(address_type(), value.ptr(), Access::read, {subject});
        if (pointer.address == 0) return nb::int_(0);
        if (pointer.capacity == Pointer::unknown) return nb::none();
        return nb::int_(pointer.capacity);
      },
      nb::arg().none(), nb::arg());
}

bool read_ctypes_pointer(PyObject* value, Word& address) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(value, &buffer, PyBUF_FULL_RO) != 0) {
    PyErr_Clear();
    return false;
  }
  const std::string_view format = buffer.format != nullptr ? buffer.format : "";
  const bool is_pointer = buffer.ndim == 0 && buffer.len == sizeof address &&
                          (format == "<P" || format == "X{}" || format.substr(0, 1) == "&");
  if (is_pointer) std::memcpy(&address, buffer.buf, sizeof address);
  PyBuffer_Release(&buffer);
  return is_pointer;
}

}  // namespace softcu::python
