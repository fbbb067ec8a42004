// CUDA 13's runtime functions, served by whichever runtime there is through the link layer.
#include <cstring>

#include "catalog/catalog.hpp"
#include "core.hpp"
#include "link/runtime/registration.hpp"
#include "load/search.hpp"
#include "os/environment.hpp"
#include "os/loader.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier,readability-duplicate-include)
#define MAJORS(first, last) (first <= 13 && 13 <= last)

namespace softcu::link {
#define FUNCTION(name, first, last, result, parameters) \
  extern "C" SOFTCU_RESULT result name(SOFTCU_PARAMETERS(parameters));
#include "cudart.table"
#undef FUNCTION
}  // namespace softcu::link

namespace softcu::python {
namespace {

std::uintptr_t entry_point(const char* wanted) {
#define FUNCTION(name, ...) \
  if (std::strcmp(wanted, #name) == 0) return reinterpret_cast<std::uintptr_t>(&link::name);
#include "cudart.table"
#undef FUNCTION
  return 0;
}
// NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier,readability-duplicate-include)

Result<Library> load_runtime(const std::string& static_runtime) {
  Result<Library> shared = load("cudart");
  if (shared || static_runtime.empty()) return shared;
  // A mistake in the settings must not pass for a machine without a runtime.
  const std::string variable = catalog::override_variable(*catalog::named("cudart"));
  if (!os::variable(variable.c_str()).empty() || !loading::make_request("cudart", {}))
    return shared;

  load("cuda");  // The runtime opens the driver by bare name, and reports its absence itself.
  const os::ForkGuard fork_guard;
  loading::trace(base::cat("loading ", static_runtime));
  const os::OpenedLibrary opened = os::open_library(static_runtime);
  if (opened.handle == nullptr) return Error{opened.problem, "install softcu again"};
  return Library{{"cudart", static_runtime, "12.9", 12, "softcu's static copy", {}}, opened.handle};
}

/// Left to itself the link layer would prefer CUDA 13, but Python is built for no major. So it is
/// handed the core's choice, under the GIL, before any of its functions can be called.
void open_runtime(const std::string& static_runtime) {
  link::Api& api = link::runtime_api();
  // With CUDA switched off, the link layer answers as a runtime does on a machine with no driver.
  if (api.handle != nullptr || loading::why_disabled()) return;
  const Library runtime = or_raise(searching([&] { return load_runtime(static_runtime); }));
  if (api.handle != nullptr) return;
  api.description =
      loading::intern(base::cat("cudart ", runtime.version, " (", runtime.source, ")"));
  api.found_major = runtime.cuda_major;
  api.handle = runtime.handle;
}

}  // namespace

void add_runtime(nb::module_& module) {
  module.def("runtime_entry_point", [](const char* name, nb::handle static_runtime) {
    open_runtime(from_path(static_runtime));
    return entry_point(name);
  });
}

}  // namespace softcu::python
