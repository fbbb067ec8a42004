#include "cython/lookup.hpp"

#include "bind/older_drivers.hpp"
#include "bind/tables.hpp"
#include "binding.hpp"
#include "bindings/last_error.hpp"
#include "link/runtime/registration.hpp"
#include "load/known_hangs.hpp"
#include "load/search.hpp"

namespace softcu::python::cython {
namespace {

using bind::ptr;
using bind::record;
using bind::u64;

// NOLINTBEGIN(modernize-avoid-c-arrays): the tables pass structs as arrays.
record<u64[3]> make_triple(u64 x, u64 y, u64 z) { return {{x, y, z}}; }

record<u64[4]> make_pitched_pointer(ptr data, u64 pitch, u64 width, u64 height) {
  return {{reinterpret_cast<u64>(data), pitch, width, height}};
}
// NOLINTEND(modernize-avoid-c-arrays)

Found find_in_library(const Module& module, const base::Strings& symbols) {
  const Result<bind::Binding> binding = open(module);
  return binding ? find_in(*binding, symbols) : Found{nullptr, binding.error(), false};
}

/// Besides the runtime's own functions, cyruntime has the few that api/cudart.cython adds.
Found find_in_runtime(const Module& module, const std::string& name) {
  if (name == "getLocalRuntimeVersion") return find_in_library(module, {"cudaRuntimeGetVersion"});
  if (name == "make_cudaExtent" || name == "make_cudaPos")
    return {reinterpret_cast<void*>(make_triple), {}, true};
  if (name == "make_cudaPitchedPtr")
    return {reinterpret_cast<void*>(make_pitched_pointer), {}, true};

  link::Api& api = link::runtime_api();
  // If softcu is disabled, no runtime is opened, and the entry points report that there is no
  // driver.
  if (api.handle == nullptr && !loading::why_disabled()) {
    const Result<Library> runtime = open_runtime(module.static_runtime);
    if (!runtime) return {nullptr, runtime.error(), false};
    if (api.handle == nullptr) api.keep(*runtime);
  }
  if (auto* own = last_error::stand_in_for(name)) return {reinterpret_cast<void*>(own), {}, true};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {reinterpret_cast<void*>(entry_point(name.c_str())), {}, true};
}

}  // namespace

Result<bind::Binding> open(const Module& module) {
  const Result<Library> library = module.descriptor.open(module.descriptor, {});
  if (!library) return library.error();
  if (const std::optional<Error> hang = loading::known_hang(*library)) return *hang;
  return bind::attach(module.descriptor, *library);
}

Found find_in(const bind::Binding& binding, const base::Strings& symbols) {
  const bind::Descriptor& descriptor = *binding.descriptor;
  Found found{nullptr, {}, true};
  for (const std::string& name : symbols) {
    const bind::Symbol& symbol = *bind::symbol_in(descriptor.table, name, descriptor.built_for);
    found.address = binding.route(symbol, bind::older_drivers::adapters_for(name));
    if (found.address != nullptr) break;
    if (found.error.cause.empty()) found.error = binding.error_for(symbol);
  }
  return found;
}

Found find(const Function& function) {
  const Module& module = function.module;
  return module.descriptor.table.component == std::string_view("cudart")
             ? find_in_runtime(module, function.symbols[0])
             : find_in_library(module, function.symbols);
}

}  // namespace softcu::python::cython
