#include "bind/driver.hpp"

#include "base/text.hpp"

namespace softcu::bind::driver {

#define MAJORS(first, last) 0
#define SOFTCU_API cuda_driver
#include "bind/table.inc"

constexpr Descriptor descriptor = for_any_major(table);

std::string status_text(status value) {
  const char* name = status_name(value);
  return base::cat(name != nullptr ? name : "an error", " (",
                   std::to_string(static_cast<int>(value)), ")");
}

}  // namespace softcu::bind::driver
