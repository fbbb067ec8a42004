// A stub library like those in a toolkit's lib64/stubs. It exports the driver's function names, so
// that a program can be linked on a machine without a driver. The build compiles this once for each
// table of the driver's libraries, with SOFTCU_API set.
#include "bind/table.hpp"
#include "os/attributes.hpp"

#define MAJORS(first, last) 1

namespace softcu::bind {
namespace {
#include "bind/table.inc"
}

extern "C" {
status softcu_fail() noexcept { return absent_status; }

#define FUNCTION(name, ...) SOFTCU_EXPORTED [[gnu::alias("softcu_fail")]] status name() noexcept;
#include SOFTCU_TABLE  // NOLINT(readability-duplicate-include)
}

}  // namespace softcu::bind
