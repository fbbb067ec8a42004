// Gives softcu.bindings the address behind each function, at its first call.
#include "binding.hpp"

#include <cstring>

#include "bind/older_drivers.hpp"
#include "bind/tables.hpp"
#include "bindings/last_error.hpp"
#include "catalog/catalog.hpp"
#include "core.hpp"
#include "link/runtime/registration.hpp"
#include "load/search.hpp"
#include "os/environment.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses,readability-duplicate-include)
// The CUDA major whose prototypes the bindings have. It is part of their public interface, so it
// must not change merely because a table for a newer major is added.
#define SOFTCU_PYTHON_MAJOR 13
#define MAJORS(first, last) (first <= SOFTCU_PYTHON_MAJOR && SOFTCU_PYTHON_MAJOR <= last)

namespace softcu::link {
#define FUNCTION(name, first, last, result, parameters) \
  extern "C" SOFTCU_RESULT result name(SOFTCU_PARAMETERS(parameters));
#include "cudart.table"
#undef FUNCTION
}  // namespace softcu::link

namespace softcu::python {

std::uintptr_t entry_point(const char* wanted) {
#define FUNCTION(name, ...) \
  if (std::strcmp(wanted, #name) == 0) return reinterpret_cast<std::uintptr_t>(&link::name);
#include "cudart.table"
#undef FUNCTION
  return 0;
}
// NOLINTEND(bugprone-macro-parentheses,readability-duplicate-include)

bind::Descriptor descriptor_of(const char* component) {
  const bind::Table& table = *bind::table_of(component);
  return bind::for_any_major(table, table.comes_with_driver() ? 0 : SOFTCU_PYTHON_MAJOR);
}

Result<Library> open_runtime(const std::string& static_runtime) {
  const bind::Descriptor descriptor = descriptor_of("cudart");
  Result<Library> shared = descriptor.open(descriptor, {});
  if (shared || static_runtime.empty()) return shared;
  // Do not fall back if the user named a runtime or a setting is malformed. That would hide the
  // mistake.
  const std::string variable = catalog::override_variable(*catalog::named("cudart"));
  if (!os::variable(variable.c_str()).empty() || !loading::make_request("cudart", {}))
    return shared;

  // Load the driver first, since the runtime opens it by bare name and may not find it. A failure
  // is ignored, because the runtime reports a missing driver itself.
  load("cuda");
  const os::ForkGuard fork_guard;
  loading::trace(base::cat("loading ", static_runtime));
  const Result<void*> handle = bind::open_built_in(static_runtime);
  if (!handle) return handle.error();
  return Library{{"cudart", static_runtime, "12.9", 12, "softcu's static copy", {}}, *handle};
}

namespace {

/// Opens the runtime as Python chooses it, and hands it to the link layer before any entry point is
/// called, or the link layer would search by itself. Threads that race here get the same library.
std::uintptr_t runtime_entry_point(const char* name, nb::handle static_runtime) {
  link::Api& api = link::runtime_api();
  // If softcu is disabled, no runtime is opened, and the entry points report that there is no
  // driver.
  if (api.handle == nullptr && !loading::why_disabled()) {
    const std::string path = from_path(static_runtime);
    const Library runtime = or_raise(searching([&] { return open_runtime(path); }));
    if (api.handle == nullptr) api.keep(runtime);
  }
  if (auto* own = last_error::stand_in_for(name)) return reinterpret_cast<std::uintptr_t>(own);
  return entry_point(name);
}

std::uintptr_t look_up(const Library& library, const char* name) {
  const bind::Descriptor descriptor = descriptor_of(library.name.c_str());
  const bind::Symbol* symbol = bind::symbol_in(descriptor.table, name, descriptor.built_for);
  if (symbol == nullptr) throw nb::value_error("no table has this symbol");
  const bind::Binding binding = bind::attach(descriptor, library);
  void* address =
      searching([&] { return binding.route(*symbol, bind::older_drivers::adapters_for(name)); });
  if (address == nullptr) raise_error(binding.error_for(*symbol));
  return reinterpret_cast<std::uintptr_t>(address);
}

}  // namespace

void add_binding(nb::module_& module) {
  module.def("runtime_entry_point", runtime_entry_point);
  module.def("look_up", look_up);
  module.def("open_library", [](const char* component) {
    const bind::Descriptor descriptor = descriptor_of(component);
    return or_raise(searching([&] { return descriptor.open(descriptor, {}); }));
  });
}

}  // namespace softcu::python
