// The C functions that the Cython layer's capsules hold. Each jumps through a slot, which its first
// call fills.
#pragma once

#include <atomic>
#include <cstddef>

#include "cython/lookup.hpp"

namespace softcu::python::cython {

/// Binds stub number `index` to a function. Returns the stub's address, or null if there is none.
void* assign_stub(std::size_t index, const Function& function);

struct FirstCall {
  void* address;
  bind::status error;  ///< What to return if there is no address
};

/// Finds the function for a stub. Any thread may call this, with or without the GIL. `may_raise`
/// says whether the stub's caller will check for a Python exception.
FirstCall prepare_first_call(const Function& function, bool may_raise) noexcept;

}  // namespace softcu::python::cython
