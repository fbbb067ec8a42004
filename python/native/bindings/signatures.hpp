// Calls a C function whose arguments are known only as words.
#pragma once

#include <string_view>

#include "bindings/type.hpp"

namespace softcu::python {

/// A struct is given by its address. `result` has room for the function's.
using Invoker = void (*)(Word function, const Word* arguments, void* result);

/// By a signature as the generator spells it; null if no table has it.
Invoker find_invoker(std::string_view signature);

}  // namespace softcu::python
