// An adapter has the ABI of the major that the program was built for, and calls a runtime of
// another major. api/cudart.overlay says which adapter serves which symbol.
#pragma once

#include "link/runtime/import.hpp"

namespace softcu::link::adapters {

/// cudaGetDriverEntryPoint has one prototype in both majors, but a runtime returns the driver
/// functions of its own major, which the program would call with the wrong arguments. So this asks
/// for those of `version`, a release of the program's major.
template <DefaultStream stream_kind, u32 version>
status get_driver_entry_point(ptr symbol, ptr function, u64 flags, ptr result) {
  static Import by_version(SOFTCU_FOR_STREAM(cudaGetDriverEntryPointByVersion, Major<12>()));
  return by_version(symbol, function, version, flags, result);
}

/// For a CUDA 11 runtime, whose cudaGraphInstantiate takes three arguments for an error log in
/// place of the flags.
inline status graph_instantiate(ptr executable, ptr graph, u64 flags) {
  static Import with_flags(cudart::cudaGraphInstantiateWithFlags(Major<11>()));
  static Import with_log(cudart::cudaGraphInstantiate(Major<11>()));
  return flags != 0 ? with_flags(executable, graph, flags)
                    : with_log(executable, graph, nullptr, nullptr, 0U);
}

}  // namespace softcu::link::adapters

#if SOFTCU_BUILT_FOR == 12
#include "link/runtime/adapters_12_on_13.hpp"
#elif SOFTCU_BUILT_FOR == 13
#include "link/runtime/adapters_13_on_12.hpp"
#endif
