#include "link/runtime/rules.hpp"

#include "link/runtime/import.hpp"
#include "link/runtime/layouts.hpp"

namespace softcu::link {

bool forgive_unloading(status result) {
  constexpr status unloading{layouts::value_of("cudaErrorCudartUnloading")};
  if (result != unloading) return false;
  static Import get_last_error("cudaGetLastError");
  get_last_error();
  return true;
}

}  // namespace softcu::link
