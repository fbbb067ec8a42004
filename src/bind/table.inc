// Defines `table`, a bind::Table, and `status_name` for the library SOFTCU_API. Include it inside a
// namespace. The routes are those of the callers' majors that MAJORS(first, last) admits.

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

/// Null for a value that the table lacks.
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
