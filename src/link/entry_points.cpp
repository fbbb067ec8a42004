// Expands one API table into the C functions that replace NVIDIA's. The build compiles this once
// for each library and major, with SOFTCU_API and SOFTCU_BUILT_FOR set. SOFTCU_ROWS_OF is the major
// whose rows are used. It equals SOFTCU_BUILT_FOR, unless that is newer than the table, when it is
// the table's newest major. A bridge also sets SOFTCU_BRIDGE_TO, the major whose library it calls,
// and exports the functions.
//
// Each #include of a table or an overlay expands only the kinds of row whose macro is defined at
// that point. Every function has its own object file sections, so the linker keeps only the
// functions that are called.
#include "link/dlopen_note.hpp"
#include "link/rules.hpp"
#include "link/stand_in.hpp"

#ifdef SOFTCU_IS_DRIVER
#pragma push_macro("SOFTCU_API")
#undef SOFTCU_API
#include "bind/older_drivers.hpp"
#pragma pop_macro("SOFTCU_API")
namespace softcu::link {
namespace adapters = bind::older_drivers;
}
#endif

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

[[maybe_unused]] constexpr bool is_own_soname_only = false
#define OWN_SONAME_ONLY() || true
#include SOFTCU_OVERLAY
#undef OWN_SONAME_ONLY
    ;

constexpr std::array<const char*, 10> functions_by_minor() {
  std::array<const char*, 10> names{};
  // Skip the functions of the oldest scanned release, since they may have appeared long before it.
  int oldest = LATEST;
#define RELEASE(number) \
  if (number / 1000 == SOFTCU_BUILT_FOR) oldest = std::min(oldest, number);
#define FUNCTION(name, first, ...) \
  if (first / 1000 == SOFTCU_BUILT_FOR && first > oldest) names[first % 100 / 10] = #name;
#include SOFTCU_TABLE
#undef FUNCTION
#undef RELEASE
  static_cast<void>(oldest);
  return names;
}
constexpr std::array<const char*, 10> first_functions = functions_by_minor();

#if defined(__ELF__) && !defined(SOFTCU_BRIDGE_TO)
constexpr NoteText note_text() {
  std::string_view file = table.component;
#define FILE_NAME(name) file = name;
#include SOFTCU_OVERLAY
#undef FILE_NAME
  const SonameRow rows[] = {
#define SONAME(major, number) {major, #number},
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef SONAME
      {}};
  return dlopen_text(file, rows, SOFTCU_BUILT_FOR, is_own_soname_only);
}
[[gnu::used, gnu::section(".note.dlopen"), gnu::aligned(4)]] constexpr DlopenNote<note_text().size>
    dlopen_note(note_text());
#endif

#ifndef SOFTCU_IS_RUNTIME
constexpr auto replay_registrations = nullptr;
constexpr auto note_runtime_error = nullptr;
#endif

#ifdef SOFTCU_BRIDGE_TO
#define LINKAGE extern "C" SOFTCU_EXPORTED
constexpr Descriptor descriptor = bridging(table, SOFTCU_BUILT_FOR, SOFTCU_BRIDGE_TO);
#elif defined(SOFTCU_IS_RUNTIME)
#define LINKAGE extern "C"
constexpr Descriptor descriptor = {table, SOFTCU_BUILT_FOR, SOFTCU_BUILT_FOR, table.majors,
                                   softcu_open_runtime};
#else
#define LINKAGE extern "C"
constexpr Table usable =
    is_own_soname_only ? with_soname_of(SOFTCU_BUILT_FOR, table, sonames) : table;
constexpr Descriptor descriptor = compiled_for(usable, SOFTCU_BUILT_FOR);
#endif

Api api = {descriptor,           absent_status,      unsupported_status,
           replay_registrations, note_runtime_error, first_functions};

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
// A symbol may have adapters for several majors, so this may expand several times for one name. It
// therefore only declares things, which may be repeated.
#define ADAPTER(name, ...) \
  struct tag_##name;       \
  template <class = void>  \
  std::true_type is_adapted(tag_##name*);
#ifndef SOFTCU_IS_UNTYPED
#include SOFTCU_OUTPUTS
#endif
#include SOFTCU_OVERLAY
#undef ADAPTER
#undef RULE

template <class = void>
std::false_type is_adapted(void*);

/// Each instantiation refers only to one symbol's adapters, so a program that never calls the
/// symbol links none of them.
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
/// Marks the file as a bridge, so that the resolver never mistakes it for the real library.
LINKAGE int softcu_bridge() { return SOFTCU_BRIDGE_TO; }
#endif

#ifdef SOFTCU_IS_RUNTIME
Api& runtime_api() { return api; }
#endif

#ifdef SOFTCU_API_OF
extern "C" Api* SOFTCU_API_OF() { return &api; }  // For required.cpp and for stand-ins
#endif

#ifdef SOFTCU_IS_UNTYPED
asm(SOFTCU_STAND_IN_LIBRARY(SOFTCU_TEXT(SOFTCU_API_OF)));
#define JUMP(name, first, last, failure) asm(SOFTCU_STAND_IN(#name, failure));
#endif

// A program that keeps NVIDIA's static runtime is linked with --wrap for every function. Its calls
// then go to __wrap_NAME, an alias of softcu's entry point. NAME itself is weak, so NVIDIA's
// definition replaces it. See runtime/built_in.cpp.
#if defined(SOFTCU_IS_RUNTIME) && defined(__ELF__) && !defined(SOFTCU_BRIDGE_TO)
#define ALSO_WRAPPED(name, result, parameters)                                    \
  LINKAGE [[gnu::weak]] SOFTCU_RESULT result name(SOFTCU_PARAMETERS(parameters)); \
  LINKAGE [[gnu::weak, gnu::alias(#name)]] SOFTCU_RESULT result __wrap_##name(    \
      SOFTCU_PARAMETERS(parameters));
#else
#define ALSO_WRAPPED(...)
#endif

#define FUNCTION(name, first, last, result, parameters)                                          \
  namespace {                                                                                    \
  struct tag_##name;                                                                             \
  NamedSlot<sizeof #name> slot_##name = {{{nullptr}, {first / 1000, last / 1000}}, #name};       \
  }                                                                                              \
  ALSO_WRAPPED(name, result, parameters)                                                         \
  LINKAGE SOFTCU_RESULT result name(SOFTCU_PARAMETERS(parameters)) {                             \
    using Call = Entry<api, RuleOf<tag_##name>::Type, adapters_of<tag_##name, decltype(name)>(), \
                       decltype(name)>;                                                          \
    return Call::call(slot_##name.slot SOFTCU_MORE_ARGUMENTS(parameters));                       \
  }
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE

}  // namespace softcu::link
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming,readability-duplicate-include)
