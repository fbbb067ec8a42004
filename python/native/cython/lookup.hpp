// Finds the function behind a capsule of the Cython layer. Nothing here needs the GIL.
#pragma once

#include <string>

#include "base/text.hpp"
#include "bind/binding.hpp"

namespace softcu::python::cython {

/// One module's library. It is never freed, since extensions keep the capsules' addresses.
struct Module {
  bind::Descriptor descriptor;
  std::string static_runtime;
  bind::status absent;
  bind::status unsupported;
  /// The status that makes Cython check for an exception, or success if this module never raises.
  bind::status raised;
};

struct Function {
  const Module& module;
  std::string capsule_name;
  base::Strings symbols;  ///< Alternatives with the same prototype, to be tried in order
};

struct Found {
  void* address = nullptr;
  Error error;  ///< If there is no address
  bool has_library = false;
};

/// Opens the library if need be.
Found find(const Function& function);

Result<bind::Binding> open(const Module& module);
Found find_in(const bind::Binding& binding, const base::Strings& symbols);

}  // namespace softcu::python::cython
