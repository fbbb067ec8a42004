// Defines the table of the library SOFTCU_API with lists of its symbols and bridges, for
// tables.cpp.
#include "bind/table.inc"

constexpr Symbol symbols[] = {
#define FUNCTION(name, first, last, ...) {#name, {first / 1000, last / 1000}},
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef FUNCTION
    {}};

// Each name gets a trailing space. softcu takes a string constant that ends in a soname as a sign
// that a binary opens that library, and must not conclude that about its own binaries.
constexpr BridgeRow bridges[] = {
#define BRIDGE(built_for, found, soname, dll) \
  {&table, built_for, found, os::is_windows ? dll " " : soname " "},
#include SOFTCU_OVERLAY
#undef BRIDGE
    {}};
