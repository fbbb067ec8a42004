// Calls a C function with arguments that have been converted to 64-bit words.
#pragma once

#include <string_view>

#include "bindings/type.hpp"

namespace softcu::python {

/// A struct that is passed by value is given as its address. `result` must have room for the
/// result.
using Invoker = void (*)(Word function, const Word* arguments, void* result);

/// Looks an invoker up by its signature as the generator spells it; null if no function has it.
Invoker find_invoker(std::string_view signature);

}  // namespace softcu::python
