// Expands one API table into the C functions that stand in for NVIDIA's. The build compiles this
// once for each library and major, with SOFTCU_TABLE, SOFTCU_OVERLAY and SOFTCU_BUILT_FOR set.
//
// Each #include of a table or an overlay expands just the sections whose macro is defined at the
// time.
#include <algorithm>
#include <cstring>

#include "link/rules.hpp"

#ifdef SOFTCU_IS_RUNTIME
#include "link/runtime/adapters.hpp"
#include "link/runtime/rules.hpp"
#endif

// NOLINTBEGIN(bugprone-macro-parentheses,readability-identifier-naming,readability-duplicate-include)
// A ROCm that is newer than the table gets the rows of the table's newest.
#ifdef SOFTCU_ROCM_ROWS
#define ROWS_OF SOFTCU_ROCM_ROWS
#define IS_ROCM true
#else
#define ROWS_OF SOFTCU_BUILT_FOR
#define IS_ROCM false
#endif
#define MAJORS(first, last) (ROWS_OF == 0 || (first <= ROWS_OF && ROWS_OF <= last))

namespace softcu::link {
namespace {

constexpr int built_for = SOFTCU_BUILT_FOR;

constexpr int releases[] = {
#define RELEASE(number) number,
#include SOFTCU_TABLE
#undef RELEASE
};

// The names are one string, since an array of pointers would need a relocation for each.
#define STATUS(type, name, first, last, value) #name "\0"
constexpr char status_names[] =
#include SOFTCU_TABLE
    ;
#undef STATUS

constexpr int status_values[] = {
#define STATUS(type, name, first, last, value) value,
#include SOFTCU_TABLE
#undef STATUS
};

constexpr status status_named(std::string_view wanted) {
  const char* name = status_names;
  std::size_t index = 0;
  for (; name != wanted; ++index) name += std::string_view(name).size() + 1;
  return status{status_values[index]};
}

[[maybe_unused]] const char* name_of(status wanted) {
  const char* name = status_names;
  for (const int value : status_values) {
    if (status{value} == wanted) return name;
    name += std::strlen(name) + 1;
  }
  return nullptr;
}

Bridge bridge([[maybe_unused]] std::string_view symbol, [[maybe_unused]] int found) {
  Bridge result;
  [[maybe_unused]] const auto is = [&](const char* name, bool applies) {
    return applies && symbol == name;
  };
#define CHANGE(name, newer, what)                                                           \
  if (is(#name, std::min(found, built_for) < newer && newer <= std::max(found, built_for))) \
    result.change = what;
#define RENAME(name, from, to, other) \
  if (from == built_for && is(#name, to == found)) result.other_name = #other;
#define ADAPTER(name, to, function) \
  if (is(#name, to == found)) result.adapter = reinterpret_cast<void*>(&adapters::function);
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef CHANGE
#undef RENAME
#undef ADAPTER
  return result;
}

constexpr const char* least_version = ""
#define LEAST_VERSION(version) version
#include SOFTCU_OVERLAY
#undef LEAST_VERSION
    ;

#define LIBRARY(name, type, absent, unsupported)          \
  constexpr const char* component = name;                 \
  constexpr status absent_status = status_named(#absent); \
  constexpr status unsupported_status = status_named(#unsupported);
#include SOFTCU_OVERLAY
#undef LIBRARY

#ifndef SOFTCU_IS_RUNTIME
constexpr auto replay_registrations = nullptr;
constexpr auto note_runtime_error = nullptr;
#endif

Api api = {component,
           least_version,
           IS_ROCM,
           built_for,
           releases[0] / 1000,
           std::end(releases)[-1] / 1000,
           absent_status,
           unsupported_status,
           bridge,
           replay_registrations,
           note_runtime_error};

using NamesStatus = DescribesStatus<api, name_of, false>;
using ExplainsStatus = DescribesStatus<api, name_of, true>;

template <class Tag>
struct RuleOf {
  using Type = Forwards;
};

#define RULE(name, rule)      \
  struct tag_##name;          \
  template <>                 \
  struct RuleOf<tag_##name> { \
    using Type = rule;        \
  };
#include SOFTCU_OVERLAY
#undef RULE

}  // namespace

#ifdef SOFTCU_IS_RUNTIME
Api& runtime_api() { return api; }
#endif

#define FUNCTION(name, first, last, result, parameters)                                \
  namespace {                                                                          \
  struct tag_##name;                                                                   \
  constexpr Symbol<sizeof #name> symbol_##name = {{first / 1000, last / 1000}, #name}; \
  }                                                                                    \
  extern "C" SOFTCU_RESULT result name(SOFTCU_PARAMETERS(parameters)) {                \
    return Entry<api, symbol_##name, RuleOf<tag_##name>::Type, decltype(name)>::call(  \
        SOFTCU_ARGUMENTS(parameters));                                                 \
  }
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef FUNCTION

// An adapter must take exactly what the entry point does.
#define ADAPTER(name, to, function) \
  static_assert(std::is_convertible_v<decltype(&adapters::function), decltype(&name)>);
#include SOFTCU_OVERLAY

}  // namespace softcu::link
// NOLINTEND(bugprone-macro-parentheses,readability-identifier-naming,readability-duplicate-include)
