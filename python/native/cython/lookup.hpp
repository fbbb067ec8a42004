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
  bind::status raised;  ///< Tells Cython to look for an exception; success if none is ever raised
};

struct Function {
  const Module& module;
  std::string capsule_name;
  base::Strings symbols;  ///< To try in turn; they have one prototype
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
