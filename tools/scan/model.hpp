// What the scanner knows about one release of one library.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace scan {

struct Type;

/// A struct member. Members of unnamed nested structs and unions are flattened into dotted paths.
struct Field {
  std::string path;
  std::string spelling;
  const Type* type = nullptr;
  std::int64_t bit_offset = 0;
  int bit_width = 0;  ///< 0 unless it is a bit-field
  bool in_union = false;
};

struct Type {
  enum class Kind { opaque, scalar, enumeration, pointer, array, record, function };

  Kind kind = Kind::opaque;
  std::string name;  ///< Scalars: the ABI type, such as "u64". Enums and records: the C name.
  std::int64_t size = 0;
  std::int64_t alignment = 0;
  std::vector<const Type*> parts;  ///< The pointee, the element, or the result and parameters
  std::vector<Field> fields;
  std::map<std::string, std::int64_t> enumerators;
};

struct Parameter {
  std::string abi;
  std::string name;
  std::string spelling;
};

struct Function {
  Parameter result;
  std::vector<Parameter> parameters;
  const Type* type = nullptr;
};

struct Release {
  int number = 0;             ///< As CUDA_VERSION writes it: 12040 is 12.4
  std::string soname_number;  ///< The 9 of libcudnn.so.9; "" if it is not known
  std::map<std::string, Function> functions;
  std::map<std::string, const Type*> declared_types;
  std::map<std::string, std::string> typedefs;
  std::map<std::string, std::string> aliases;  ///< Macros and enumerators that repeat another name
  std::map<std::string, std::int64_t> constants;
  std::deque<Type> storage;  ///< A deque keeps the pointers above valid as it grows

  int major() const { return number / 1000; }
};

/// The releases that a row holds for.
inline std::string range_text(int first, int last, const std::deque<Release>& releases) {
  return std::to_string(first) + ", " +
         (last == releases.back().number ? "LATEST" : std::to_string(last));
}

}  // namespace scan
