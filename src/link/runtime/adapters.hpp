// Functions with the ABI of the major that the program was built for, which call a runtime of
// another. api/cudart.overlay says which serves which symbol.
#pragma once

#include "link/runtime/import.hpp"

namespace softcu::link::adapters {

/// The prototype is the same, but a runtime hands out the driver's functions of its own major.
/// `version` is the one to ask for instead.
template <DefaultStream stream_kind, u32 version>
status get_driver_entry_point(ptr symbol, ptr function, u64 flags, ptr result) {
  static Import by_version(SOFTCU_FOR_STREAM(cudaGetDriverEntryPointByVersion, Major<12>()));
  return by_version(symbol, function, version, flags, result);
}

/// For a CUDA 11 runtime, whose function has three arguments for a log in place of the flags.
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
