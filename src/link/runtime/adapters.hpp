// Functions with the ABI of the major that the program was built for, which call a runtime of
// another. api/cudart.overlay says which serves which symbol.
#pragma once

#include "link/runtime/import.hpp"

namespace softcu::link::adapters {

// Structs that differ between 12 and 13, in either direction
status get_device_properties(ptr properties, i32 device);
status choose_device(ptr device, ptr properties);
status pointer_get_attributes(ptr attributes, ptr pointer);
status create_surface_object(ptr object, ptr resource);
status create_texture_object(ptr object, ptr resource, ptr texture, ptr view);
status get_surface_resource(ptr resource, u64 object);
status get_texture_resource(ptr resource, u64 object);
status get_texture_view(ptr view, u64 object);
status import_external_memory(ptr memory, ptr description);
status import_external_semaphore(ptr semaphore, ptr description);
status get_mapped_buffer(ptr buffer, ptr memory, ptr description);
status get_mapped_mipmap(ptr mipmap, ptr memory, ptr description);

/// CUDA 12's plain cudaGetDeviceProperties, which fills CUDA 11's struct.
status get_short_device_properties(ptr properties, i32 device);

/// The prototype is the same, but a runtime hands out the driver's functions of its own major.
template <DefaultStream stream_kind>
status get_driver_entry_point(ptr symbol, ptr function, u64 flags, ptr result) {
  static Import by_version(named<stream_kind>("cudaGetDriverEntryPointByVersion",
                                              "cudaGetDriverEntryPointByVersion_ptsz"));
  constexpr u32 version = SOFTCU_BUILT_FOR == 12 ? 12090 : 13000;
  return by_version(symbol, function, version, flags, result);
}

/// For a CUDA 11 runtime, whose function has three arguments for a log in place of the flags.
inline status graph_instantiate(ptr executable, ptr graph, u64 flags) {
  static Import with_flags("cudaGraphInstantiateWithFlags");
  static Import with_log("cudaGraphInstantiate");
  return flags != 0 ? with_flags(executable, graph, flags)
                    : with_log(executable, graph, ptr{}, ptr{}, u64{0});
}

}  // namespace softcu::link::adapters

#if SOFTCU_BUILT_FOR == 12
#include "link/runtime/adapters_12_on_13.hpp"
#else
#include "link/runtime/adapters_13_on_12.hpp"
#endif
