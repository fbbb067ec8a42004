// Adapters that let a program built for CUDA 13 call a CUDA 12 runtime. From 12.3, the runtime has
// most of these functions under a _vN name, which is then called directly. Where it does not, the
// adapters fall back on the older functions.
#pragma once

#include "bind/graph_edges.hpp"
#include "link/runtime/memory_location.hpp"
#include "link/runtime/struct_adapters.hpp"

namespace softcu::link::adapters {

constexpr Major<12> on_12;
constexpr const char* no_numa = "cannot name a NUMA node in";

static_assert(layout_of("cudaGraphEdgeData_st", 13).size == edge_size);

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
  return showing_ordinary_edges(edges, count, call, stream, state, id, graph, dependencies);
}

template <DefaultStream stream_kind>
status update_capture_dependencies(ptr stream, ptr dependencies, ptr edges, u64 count, u32 flags) {
  static Import call(SOFTCU_FOR_STREAM(cudaStreamUpdateCaptureDependencies, on_12));
  return with_ordinary_edges(edges, count, call, stream, dependencies, count, flags);
}

}  // namespace softcu::link::adapters
