#pragma once

#include <softcu/softcu.hpp>

namespace softcu::loading {

constexpr int no_such_function = -1;

/// Calls a function that returns a status. The arguments must have its exact types.
template <class... Arguments>
int call(const Library& library, const char* name, Arguments... arguments) {
  void* function = library.symbol(name);
  if (function == nullptr) return no_such_function;
  return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

}  // namespace softcu::loading
