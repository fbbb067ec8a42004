// What a toolkit has in lib64/stubs: a library with the driver's names, for the linker alone. The
// build compiles this once for each table of the driver's libraries, with SOFTCU_API set.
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
