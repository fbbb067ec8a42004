// The C functions that the Cython layer's capsules hold. Each jumps through a slot, which its first
// call fills.
#pragma once

#include <atomic>
#include <cstddef>

#include "cython/lookup.hpp"

namespace softcu::python::cython {

/// Gives a stub its function, and returns its address; null if there is no stub of that number.
void* assign_stub(std::size_t index, const Function& function);

struct FirstCall {
  void* address;
  bind::status error;  ///< What to return if there is no address
};

/// Any thread may call it, with or without the GIL. `may_raise` is whether the stub's caller looks
/// for an exception.
FirstCall prepare_first_call(const Function& function, bool may_raise) noexcept;

}  // namespace softcu::python::cython
