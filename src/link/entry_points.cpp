// Expands one API table into the C functions that stand in for NVIDIA's. The build compiles this
// once for each library and major, with SOFTCU_API and SOFTCU_BUILT_FOR set. SOFTCU_ROWS_OF is the
// major whose rows it takes: the table's newest, for a major that is newer still.
// A bridge also has SOFTCU_BRIDGE_TO, the major whose library it calls, and exports the functions.
//
// Each #include of a table or an overlay expands just the sections whose macro is defined at the
// time. Every function has sections of its own, so the linker keeps only those that are called.
#include "link/rules.hpp"

#ifdef SOFTCU_IS_RUNTIME
#include "link/runtime/adapters.hpp"
#include "link/runtime/rules.hpp"
#endif

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming,readability-duplicate-include)
#define MAJORS(first, last) \
  (SOFTCU_ROWS_OF == 0 || (first <= SOFTCU_ROWS_OF && SOFTCU_ROWS_OF <= last))

namespace softcu::link {
namespace {

#include "bind/table.inc"

constexpr status status_named(std::string_view wanted) {
#define STATUS(type, name, first, last, value) \
  if (wanted == #name) return status{value};
#include SOFTCU_TABLE
#undef STATUS
  throw "an overlay names a status that its table lacks";
}

#ifndef SOFTCU_IS_RUNTIME
constexpr auto replay_registrations = nullptr;
constexpr auto note_runtime_error = nullptr;
#endif

#ifdef SOFTCU_BRIDGE_TO
#define LINKAGE extern "C" SOFTCU_EXPORTED
constexpr Descriptor descriptor = bridging(table, SOFTCU_BUILT_FOR, SOFTCU_BRIDGE_TO);
#else
#define LINKAGE extern "C"
constexpr Descriptor descriptor = compiled_for(table, SOFTCU_BUILT_FOR);
#endif

#define LIBRARY(name, type, absent, unsupported)          \
  constexpr status absent_status = status_named(#absent); \
  constexpr status unsupported_status = status_named(#unsupported);
#include SOFTCU_OVERLAY
#undef LIBRARY

Api api = {descriptor, absent_status, unsupported_status, replay_registrations, note_runtime_error};

using NamesStatus = DescribesStatus<api, status_name, false>;
using ExplainsStatus = DescribesStatus<api, status_name, true>;

template <class Tag>
struct RuleOf {
  using Type = Forwards;
};

#define RULE(name, ...)       \
  struct tag_##name;          \
  template <>                 \
  struct RuleOf<tag_##name> { \
    using Type = __VA_ARGS__; \
  };
// A symbol may have adapters for several majors, and a declaration may be repeated.
#define ADAPTER(name, ...) \
  struct tag_##name;       \
  template <class = void>  \
  std::true_type is_adapted(tag_##name*);
#include SOFTCU_OVERLAY
#undef ADAPTER
#undef RULE

template <class = void>
std::false_type is_adapted(void*);

/// Names only this symbol's adapters, so a program that never calls it links none of them.
template <class Tag, class Signature>
void* adapter_for([[maybe_unused]] int found) {
#define ADAPTER(name, built_for, major, ...)                      \
  if constexpr (std::is_same_v<Tag, tag_##name>) {                \
    Signature* function = &adapters::__VA_ARGS__;                 \
    if (found == major) return reinterpret_cast<void*>(function); \
  }
#include SOFTCU_OVERLAY
#undef ADAPTER
  return nullptr;
}

template <class Tag, class Signature>
constexpr Adapters adapters_of() {
  if constexpr (decltype(is_adapted(static_cast<Tag*>(nullptr)))::value) {
    return adapter_for<Tag, Signature>;
  }
  return nullptr;
}

}  // namespace

#ifdef SOFTCU_BRIDGE_TO
/// The resolver never takes a file that exports this for the real library.
LINKAGE int softcu_bridge() { return SOFTCU_BRIDGE_TO; }
#endif

#ifdef SOFTCU_IS_RUNTIME
Api& runtime_api() { return api; }
#endif

#define FUNCTION(name, first, last, result, parameters)                                          \
  namespace {                                                                                    \
  struct tag_##name;                                                                             \
  NamedSlot<sizeof #name> slot_##name = {{{nullptr}, {first / 1000, last / 1000}}, #name};       \
  }                                                                                              \
  LINKAGE SOFTCU_RESULT result name(SOFTCU_PARAMETERS(parameters)) {                             \
    using Call = Entry<api, RuleOf<tag_##name>::Type, adapters_of<tag_##name, decltype(name)>(), \
                       decltype(name)>;                                                          \
    return Call::call(slot_##name.slot SOFTCU_MORE_ARGUMENTS(parameters));                       \
  }
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE

}  // namespace softcu::link
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming,readability-duplicate-include)
