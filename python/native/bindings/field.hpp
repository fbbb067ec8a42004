// A member of a struct, as an attribute of its class.
#pragma once

#include "bindings/extent.hpp"
#include "bindings/memory.hpp"

namespace softcu::python {

struct Field {
  const char* subject;
  const Type* owner;
  std::size_t offset;
  const Type* type;

  /// Another field that the extent's formula uses, at `distance` bytes from this one. The formula's
  /// operands are indices into `numbers`.
  struct Number {
    std::ptrdiff_t distance;
    const Type* type;
  };
  Extent extent;
  std::vector<Number> numbers;

  bool sets_count;  ///< Assigning a list also sets the field that counts its items
  /// CUDA sets this pointer. While it is null, the field reads as a list of zeroes.
  bool is_output;
};

void check_kept(const Memory& memory, int depth);

/// Raises unless the lists and buffers in a struct are as long as its other fields say.
inline void check_lengths(const Memory& memory, int depth = 0) {
  if (memory.root().kept != nullptr) check_kept(memory, depth);
}

}  // namespace softcu::python
