// One table with all its symbols, for tables.cpp.
#include "bind/table.inc"

constexpr Symbol symbols[] = {
#define FUNCTION(name, first, last, ...) {#name, {first / 1000, last / 1000}},
#include SOFTCU_OVERLAY
#include SOFTCU_TABLE
#undef FUNCTION
    {}};

// A string that ends in a soname is the sign of a binary that opens it, so these get a space.
constexpr BridgeRow bridges[] = {
#define BRIDGE(built_for, found, soname, dll) \
  {&table, built_for, found, os::is_windows ? dll " " : soname " "},
#include SOFTCU_OVERLAY
#undef BRIDGE
    {}};
