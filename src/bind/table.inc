// Defines `table`, a bind::Table, and the statuses of the library SOFTCU_API. Include it inside a
// namespace. Define MAJORS(first, last) beforehand, to select the callers' majors whose routes are
// included.

constexpr Route routes[] = {
#define ROUTE(name, built_for, found, kind, detail) {#name, built_for, found, Route::kind, #detail},
#define ADAPTER(name, built_for, found, ...) ROUTE(name, built_for, found, adapted, )
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef ADAPTER
#undef ROUTE
    {}};

constexpr bool comes_with_driver = false
#define COMES_WITH_DRIVER() || true
#include SOFTCU_OVERLAY
#undef COMES_WITH_DRIVER
    ;

[[maybe_unused]] constexpr Soname sonames[] = {
#define SONAME(major, number) {major, number},
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef SONAME
    {-1, -1}};

constexpr Table table = {
#define LIBRARY(component, ...) component,
#include SOFTCU_OVERLAY
#undef LIBRARY
    comes_with_driver ? base::Range() : range_of({
#define RELEASE(number) number / 1000,
#include SOFTCU_TABLE
#undef RELEASE
        -1}),
    range_of({
#define SONAME(major, number) number,
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef SONAME
        -1}),
    routes};

/// A status by name. An unknown name reads past the end of the array, which is a compile error in a
/// constant expression.
[[maybe_unused]] constexpr status status_named(std::string_view wanted) {
  std::pair<std::string_view, i32> rows[] = {
#define STATUS(type, name, first, last, value) {#name, value},
#include SOFTCU_TABLE
#undef STATUS
  };
  std::size_t index = 0;
  while (rows[index].first != wanted) ++index;
  return status{rows[index].second};
}

#define LIBRARY(name, type, absent, unsupported)                           \
  [[maybe_unused]] constexpr status absent_status = status_named(#absent); \
  [[maybe_unused]] constexpr status unsupported_status = status_named(#unsupported);
#include SOFTCU_OVERLAY
#undef LIBRARY

/// The name of a status; null for a value that the table lacks.
[[maybe_unused]] inline const char* status_name(status wanted) {
  // The names are one string, since an array of pointers would need a relocation for each.
#define STATUS(type, name, first, last, value) #name "\0"
  const char* next =
#include SOFTCU_TABLE
      ;
#undef STATUS
  static constexpr int values[] = {
#define STATUS(type, name, first, last, value) value,
#include SOFTCU_TABLE
#undef STATUS
  };
  for (const int value : values) {
    if (status{value} == wanted) return next;
    while (*next++ != '\0') {}
  }
  return nullptr;
}
