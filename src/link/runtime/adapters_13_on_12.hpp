// CUDA 13's prototypes, on a CUDA 12 runtime. From 12.3 the runtime has most of them under a _vN
// name, and those are called directly; these fall back on the older functions.
#pragma once

#include "link/runtime/memory_location.hpp"
#include "link/runtime/struct_adapters.hpp"

namespace softcu::link::adapters {

constexpr Major<12> on_12;
constexpr const char* no_numa = "cannot name a NUMA node in";

/// A cudaGraphEdgeData. All zeros mean an ordinary edge, the only kind before CUDA 12.3.
constexpr std::size_t edge_size = layout_of("cudaGraphEdgeData_st", 13).size;

constexpr Attribute properties_that_12_lacks[] = {
    attribute("deviceNumaConfig", "cudaDevAttrNumaConfig"),
    attribute("deviceNumaId", "cudaDevAttrNumaId", -1),
    attribute("mpsEnabled", "cudaDevAttrMpsEnabled"),
    attribute("hostNumaId", "cudaDevAttrHostNumaId", -1),
    attribute("gpuPciDeviceID", "cudaDevAttrGpuPciDeviceId"),
    attribute("gpuPciSubsystemID", "cudaDevAttrGpuPciSubsystemId"),
    attribute("hostNumaMultinodeIpcSupported", "cudaDevAttrHostNumaMultinodeIpcSupported"),
};

inline status get_device_properties(ptr properties, i32 device) {
  static Import call(cudart::cudaGetDeviceProperties_v2(on_12));
  static constexpr Conversion convert = conversion("cudaDeviceProp", 12, 13);
  return get_properties(call, convert, properties_that_12_lacks, properties, device);
}

inline status get_attributes_without_domain(ptr attributes, ptr pointer) {
  constexpr Field domain = layout_of("cudaPointerAttributes", 13).field("localityDomainOrdinal");
  constexpr i32 no_domain = -1;
  const status result = pointer_get_attributes<12>(attributes, pointer);
  if (result == status::success && attributes != nullptr) {
    std::memcpy(static_cast<char*>(attributes) + domain.offset, &no_domain, sizeof no_domain);
  }
  return result;
}

inline status mem_advise(ptr memory, u64 size, i32 advice, Location location) {
  static Import call(cudart::cudaMemAdvise(on_12));
  return is_numa_node(location) ? call.refuse(no_numa)
                                : call(memory, size, advice, device_of(location));
}

template <DefaultStream stream_kind>
status mem_prefetch(ptr memory, u64 size, Location location, u32 flags, ptr stream) {
  static Import call(SOFTCU_FOR_STREAM(cudaMemPrefetchAsync, on_12));
  if (flags != 0) return call.refuse("takes no flags in");
  return is_numa_node(location) ? call.refuse(no_numa)
                                : call(memory, size, device_of(location), stream);
}

template <DefaultStream stream_kind>
status memcpy_batch(ptr targets, ptr sources, ptr sizes, u64 count, ptr attributes, ptr indices,
                    u64 attribute_count, ptr stream) {
  static Import call(SOFTCU_FOR_STREAM(cudaMemcpyBatchAsync, on_12));
  u64 failed_index = 0;
  return call(targets, sources, sizes, count, attributes, indices, attribute_count, &failed_index,
              stream);
}

template <DefaultStream stream_kind>
status memcpy_3d_batch(u64 count, ptr copies, u64 flags, ptr stream) {
  static Import call(SOFTCU_FOR_STREAM(cudaMemcpy3DBatchAsync, on_12));
  u64 failed_index = 0;
  return call(count, copies, &failed_index, flags, stream);
}

/// Makes a call that has no edge data, if the caller's asks for nothing special.
template <class Call, class... Arguments>
status with_ordinary_edges(ptr edges, u64 count, Call& call, Arguments... arguments) {
  const auto* bytes = static_cast<const char*>(edges);
  if (edges != nullptr &&
      std::any_of(bytes, bytes + count * edge_size, [](char byte) { return byte != 0; })) {
    return call.refuse("takes no edge data in");
  }
  return call(arguments...);
}

/// Makes a query that has no edge data, and reports ordinary edges. `count` comes in as the room.
template <class Call, class... Arguments>
status reporting_ordinary_edges(ptr edges, ptr count, Call& call, Arguments... arguments) {
  const u64 room = edges != nullptr && count != nullptr ? *static_cast<u64*>(count) : 0;
  const status result = call(arguments..., count);
  if (result == status::success && room != 0) {
    std::memset(edges, 0, std::min(room, *static_cast<u64*>(count)) * edge_size);
  }
  return result;
}

inline status graph_add_node(ptr node, ptr graph, ptr dependencies, ptr edges, u64 count,
                             ptr parameters) {
  static Import call(cudart::cudaGraphAddNode(on_12));
  return with_ordinary_edges(edges, count, call, node, graph, dependencies, count, parameters);
}

inline status graph_add_dependencies(ptr graph, ptr from, ptr to, ptr edges, u64 count) {
  static Import call(cudart::cudaGraphAddDependencies(on_12));
  return with_ordinary_edges(edges, count, call, graph, from, to, count);
}

inline status graph_remove_dependencies(ptr graph, ptr from, ptr to, ptr edges, u64 count) {
  static Import call(cudart::cudaGraphRemoveDependencies(on_12));
  return with_ordinary_edges(edges, count, call, graph, from, to, count);
}

inline status graph_get_edges(ptr graph, ptr from, ptr to, ptr edges, ptr count) {
  static Import call(cudart::cudaGraphGetEdges(on_12));
  return reporting_ordinary_edges(edges, count, call, graph, from, to);
}

inline status node_get_dependencies(ptr node, ptr nodes, ptr edges, ptr count) {
  static Import call(cudart::cudaGraphNodeGetDependencies(on_12));
  return reporting_ordinary_edges(edges, count, call, node, nodes);
}

inline status node_get_dependents(ptr node, ptr nodes, ptr edges, ptr count) {
  static Import call(cudart::cudaGraphNodeGetDependentNodes(on_12));
  return reporting_ordinary_edges(edges, count, call, node, nodes);
}

template <DefaultStream stream_kind>
status get_capture_info(ptr stream, ptr state, ptr id, ptr graph, ptr dependencies, ptr edges,
                        ptr count) {
  static Import call(SOFTCU_FOR_STREAM(cudaStreamGetCaptureInfo_v2, on_12));
  if (edges == nullptr) return call(stream, state, id, graph, dependencies, count);
  // The caller gets a view that it does not own. Never written, these zeros take no memory.
  constexpr u64 most_edges = 8192;
  static std::array<u64, most_edges * edge_size / sizeof(u64)> ordinary_edges;
  u64 found = 0;
  const status result = call(stream, state, id, graph, dependencies, &found);
  if (result != status::success) return result;
  if (found > most_edges) return call.refuse("gives no edge data in");
  *static_cast<ptr*>(edges) = found != 0 ? ordinary_edges.data() : nullptr;
  if (count != nullptr) *static_cast<u64*>(count) = found;
  return result;
}

template <DefaultStream stream_kind>
status update_capture_dependencies(ptr stream, ptr dependencies, ptr edges, u64 count, u32 flags) {
  static Import call(SOFTCU_FOR_STREAM(cudaStreamUpdateCaptureDependencies, on_12));
  return with_ordinary_edges(edges, count, call, stream, dependencies, count, flags);
}

}  // namespace softcu::link::adapters
