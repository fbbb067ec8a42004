// Converts between the device number that CUDA 12 takes as a memory location, and CUDA 13's
// cudaMemLocation.
#pragma once

#include "link/runtime/import.hpp"

namespace softcu::link {

using Location = record<u32[2]>;  // A cudaMemLocation: its type, then its id

constexpr u32 on_device = value_of("cudaMemLocationTypeDevice");
constexpr u32 on_host = value_of("cudaMemLocationTypeHost");
constexpr i32 cpu_device_id = value_of("cudaCpuDeviceId");
constexpr i32 invalid_device_id = value_of("cudaInvalidDeviceId");

inline Location location_of(i32 device) {
  return device == cpu_device_id ? Location{{on_host, 0}}
                                 : Location{{on_device, static_cast<u32>(device)}};
}

/// An invalid location becomes cudaInvalidDeviceId, which the runtime rejects if the call uses it.
inline i32 device_of(Location location) {
  const auto [type, id] = location.elements;
  if (type == on_host) return cpu_device_id;
  return type == on_device && static_cast<i32>(id) >= 0 ? static_cast<i32>(id) : invalid_device_id;
}

inline bool is_numa_node(Location location) {
  constexpr u32 by_id = value_of("cudaMemLocationTypeHostNuma");
  constexpr u32 current = value_of("cudaMemLocationTypeHostNumaCurrent");
  return location.elements[0] == by_id || location.elements[0] == current;
}

}  // namespace softcu::link
