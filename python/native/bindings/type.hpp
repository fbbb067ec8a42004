// A C type, and how its values pass between Python and memory.
#pragma once

#include <cstdint>
#include <cstring>

#include "bindings/errors.hpp"

namespace softcu::python {

struct Memory;

/// Holds a scalar of any type. A narrower one occupies the first bytes.
using Word = std::uint64_t;
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(void*) == sizeof(Word));

inline Word word_of(const void* address) { return reinterpret_cast<Word>(address); }

inline char* address_of(Word word) {
  return reinterpret_cast<char*>(word);  // NOLINT(performance-no-int-to-ptr)
}

/// Made on first use from a description in Python, and never destroyed.
struct Type {
  enum class Kind {
    integer,
    boolean,
    enumeration,
    handle,  ///< A typedef of an integer or a pointer. Without a class, it reads as an int.
    real,
    address,  ///< void*
    text,     ///< const char*
    record,
    array,
    characters,  ///< An array of char
    list,        ///< A pointer to elements
    kernel_parameters,
  };

  Kind kind = Kind::integer;
  std::size_t size = 0;
  std::size_t alignment = 1;
  bool is_signed = false;
  std::int64_t least = 0;
  std::uint64_t most = 0;

  nb::object python_class;
  nb::object members;  ///< For an enumeration, a dict from values to members
  nb::object initial;  ///< The bytes of a new record, unless they are all zero
  const Type* element = nullptr;
  /// If this is a second Python class for one C type, as cudaStream_t is for CUstream, the first
  /// class's Type.
  const Type* original = nullptr;

  bool is_str = false;        ///< Its text is str, not bytes
  bool ends_at_zero = false;  ///< The array holds text that ends at a zero byte, not data
  /// An integer is accepted as the address of the value or of its items.
  bool takes_address = false;

  bool is_same_in_c(const Type& other) const {
    return (original != nullptr ? original : this) ==
           (other.original != nullptr ? other.original : &other);
  }
  bool is_integral() const { return kind <= Kind::handle; }
  PyTypeObject* class_object() const { return reinterpret_cast<PyTypeObject*>(python_class.ptr()); }

  Word load(const void* source) const {
    Word word = 0;
    // With a constant size, a copy is one instruction.
    if (size == sizeof(Word)) {
      std::memcpy(&word, source, sizeof(Word));
    } else if (size == sizeof(std::uint32_t)) {
      std::memcpy(&word, source, sizeof(std::uint32_t));
    } else {
      std::memcpy(&word, source, size);
    }
    return widen(word);
  }

  Word widen(Word word) const {
    const std::size_t spare = 8 * (sizeof(Word) - size);
    return is_signed ? static_cast<Word>(static_cast<std::int64_t>(word << spare) >> spare)
                     : word << spare >> spare;
  }
};

Word to_word_slowly(const Type& type, PyObject* value, Subject subject);

/// For integral and real types.
[[gnu::always_inline]] inline Word to_word(const Type& type, PyObject* value, Subject subject) {
  if (PyLong_Check(value) && type.is_integral()) {
#if PY_VERSION_HEX >= 0x030C0000
    if (auto* integer = reinterpret_cast<PyLongObject*>(value);
        PyUnstable_Long_IsCompact(integer)) {
      const Py_ssize_t number = PyUnstable_Long_CompactValue(integer);
      if (number >= 0 && static_cast<Word>(number) <= type.most) return static_cast<Word>(number);
    }
#endif
    int overflow = 0;
    const long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (number >= 0 && static_cast<Word>(number) <= type.most) return static_cast<Word>(number);
  }
  return to_word_slowly(type, value, subject);
}

/// For every type that fits a word. The result is a copy.
nb::object from_word(const Type& type, Word word);

/// Reads a value from memory. A struct or a handle is returned as a view of `root`'s memory.
nb::object read(const Type& type, char* source, Memory& root);

/// Writes a value to `destination`, which lies in `root`. If the value is or holds a pointer,
/// `root` keeps its target alive.
void write(const Type& type, PyObject* value, char* destination, Memory& root, Subject subject);

}  // namespace softcu::python
