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

  /// The operands of its extent are indices into `numbers`, which are other fields.
  struct Number {
    std::ptrdiff_t distance;
    const Type* type;
  };
  Extent extent;
  std::vector<Number> numbers;

  bool sets_count;  ///< Assigning a list also sets the one number that is its extent
  bool is_output;   ///< CUDA points it to a list. Until then it reads as a list of zeroes.
};

void check_kept(const Memory& memory, int depth);

/// Raises unless the lists and buffers in a struct are as long as its other fields say.
inline void check_lengths(const Memory& memory, int depth = 0) {
  if (memory.root().kept != nullptr) check_kept(memory, depth);
}

}  // namespace softcu::python
