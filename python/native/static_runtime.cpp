// Wraps NVIDIA's static runtime as a shared library. The archive's functions are hidden symbols, so
// this exports one function that returns their addresses by name; see bind::open_built_in.
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-duplicate-include)
extern "C" {
#define FUNCTION(name) void name();
#include "static_runtime.inc"
#undef FUNCTION

[[gnu::visibility("default")]] void* softcu_find_built_in(const char* wanted) {
#define FUNCTION(name) \
  if (std::strcmp(wanted, #name) == 0) return reinterpret_cast<void*>(name);
#include "static_runtime.inc"
  return nullptr;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-duplicate-include)
