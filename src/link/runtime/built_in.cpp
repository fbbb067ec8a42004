// Lets a relinked program fall back on NVIDIA's static runtime, if it was linked with that before.
// Without this, relinking would break the program on machines that have no shared runtime.
//
// The link includes NVIDIA's archive whole and unaltered, with --wrap for each of its functions.
// The program's calls then reach softcu's entry points, and __real_NAME is NVIDIA's own function.
// The link also wraps softcu_open_runtime. This file defines that wrapper, and no other link pulls
// the file in.
#include "link/runtime/registration.hpp"
#include "load/loader.hpp"
#include "os/loader.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-duplicate-include,readability-identifier-naming)
#define MAJORS(first, last) ((first) <= SOFTCU_ROWS_OF && SOFTCU_ROWS_OF <= (last))

extern "C" {
#define FUNCTION(name, ...) SOFTCU_HIDDEN extern const char __real_##name, __wrap_##name;
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef FUNCTION
}

// This note tells the doctor that the program needs no shared runtime.
asm(R"(
  .pushsection .note.softcu, "a", %note
  .balign 4
  .long 7, 7, 0
  .asciz "softcu"
  .balign 4
  .asciz "cudart"
  .balign 4
  .popsection
)");

namespace softcu::link {
namespace {

void* find_built_in(const char* wanted) {
  static constexpr struct {
    const char* name;
    const char* real;
    const char* own;
  } rows[] = {
#define FUNCTION(name, ...) {#name, &__real_##name, &__wrap_##name},
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef FUNCTION
  };
  // If NVIDIA's archive lacks a function, __real_NAME resolves to softcu's own weak entry point.
  // That counts as not found, or the entry point would call itself.
  for (const auto& row : rows) {
    if (std::string_view(row.name) == wanted && row.real != row.own)
      return const_cast<char*>(row.real);
  }
  return nullptr;
}

constexpr BuiltIn runtime{find_built_in};

/// The newest function in the built-in runtime, which the program may therefore call; null if it
/// has none that is newer than the major's first release.
const char* newest_built_in() {
  const char* newest = nullptr;
  for (const char* name : runtime_api().first_functions) {
    if (name != nullptr && find_built_in(name) != nullptr) newest = name;
  }
  return newest;
}

/// Whether to search for a shared runtime instead of using the built-in one. That is so if a shared
/// runtime of the program's own major is new enough, or if the user's settings or the driver rule
/// the built-in one out.
bool prefers_shared(const Descriptor& own) {
  const Result<resolve::Request> request = request_for(own);
  if (!request || loading::why_disabled()) return true;
  if (request->pinned_major != 0 && request->pinned_major != own.built_for) return true;
  loading::Search search;
  if (!search.index().override_of(*request->entry).empty()) return true;
  if (const resolve::Candidate* choice = search.resolve(*request).choice) {
    // The tables may not know the newest functions of the program's release, so compare the minor
    // versions as well.
    const bool is_older = built_for_release / 1000 == own.built_for && choice->version.size() > 1 &&
                          choice->version[1] < built_for_release % 1000 / 10;
    if (is_older) return !search.resolver().driver().runs(own.built_for);
    return own.newest_function == nullptr ||
           discover::CandidateIndex::exports(*choice, own.newest_function);
  }
  resolve::DriverRules& driver = search.resolver().driver();
  return loading::shortage_error() || !driver.runs(own.built_for) ||
         driver.truncated_driver() != nullptr;
}

Library as_library(const Descriptor& descriptor) {
  const std::string library = os::own_library_path();
  return {{"cudart",
           library.empty() ? os::executable_path() : library,
           base::decimal(descriptor.built_for),
           descriptor.built_for,
           "built into the program",
           {}},
          const_cast<BuiltIn*>(&runtime)};
}

}  // namespace

extern "C" Result<Library> __wrap_softcu_open_runtime(const Descriptor& descriptor,
                                                      const Query& query) {
  built_in = &runtime;
  Descriptor wanted = descriptor;
  wanted.newest_function = newest_built_in();
  Descriptor own = wanted;
  own.majors = {descriptor.built_for, descriptor.built_for};
  if (!uses_built_in_runtime() && prefers_shared(own)) {
    Result<Library> shared = search(wanted, query);
    // If the shared copy failed to load, it is now marked as broken, so asking again may favour the
    // built-in runtime.
    if (shared || prefers_shared(own)) return shared;
  }
  // The built-in runtime opens the driver by bare name. Loading softcu's choice of driver first
  // makes it get that one.
  const bool has_driver = bool(load("cuda"));
  if (!use_built_in_runtime(const_cast<BuiltIn*>(&runtime))) return search(wanted, query);
  loading::trace(base::cat("taking the built-in runtime", has_driver ? "" : ", with no driver"));
  return as_library(descriptor);
}

}  // namespace softcu::link
// NOLINTEND(bugprone-reserved-identifier,readability-duplicate-include,readability-identifier-naming)
