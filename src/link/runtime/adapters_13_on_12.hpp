// CUDA 13's prototypes, on a CUDA 12 runtime. From 12.3 the runtime has most of them under a _vN
// name, and those are called directly; these fall back on the older functions.
#pragma once

#include "link/runtime/import.hpp"
#include "link/runtime/memory_location.hpp"

namespace softcu::link::adapters {

/// A cudaGraphEdgeData. All zeros mean an ordinary edge, the only kind before CUDA 12.3.
constexpr std::size_t edge_size = layouts::Layout{"cudaGraphEdgeData_st", 13}.size();

inline status refuse_numa(const Import& call) {
  return refuse(runtime_api(), call.name(), "cannot name a NUMA node in %");
}

inline status mem_advise(ptr memory, u64 size, i32 advice, Location location) {
  static Import call("cudaMemAdvise");
  return is_numa_node(location) ? refuse_numa(call)
                                : call(memory, size, advice, device_of(location));
}

template <DefaultStream stream_kind>
status mem_prefetch(ptr memory, u64 size, Location location, u32 flags, ptr stream) {
  static Import call(named<stream_kind>("cudaMemPrefetchAsync", "cudaMemPrefetchAsync_ptsz"));
  if (flags != 0) return refuse(runtime_api(), call.name(), "takes no flags in %");
  return is_numa_node(location) ? refuse_numa(call)
                                : call(memory, size, device_of(location), stream);
}

template <DefaultStream stream_kind>
status memcpy_batch(ptr targets, ptr sources, ptr sizes, u64 count, ptr attributes, ptr indices,
                    u64 attribute_count, ptr stream) {
  static Import call(named<stream_kind>("cudaMemcpyBatchAsync", "cudaMemcpyBatchAsync_ptsz"));
  u64 failed_index = 0;
  return call(targets, sources, sizes, count, attributes, indices, attribute_count, &failed_index,
              stream);
}

template <DefaultStream stream_kind>
status memcpy_3d_batch(u64 count, ptr copies, u64 flags, ptr stream) {
  static Import call(named<stream_kind>("cudaMemcpy3DBatchAsync", "cudaMemcpy3DBatchAsync_ptsz"));
  u64 failed_index = 0;
  return call(count, copies, &failed_index, flags, stream);
}

/// Makes a call that has no edge data, if the caller's asks for nothing special.
template <class... Arguments>
status with_ordinary_edges(ptr edges, u64 count, Import& call, Arguments... arguments) {
  const auto* bytes = static_cast<const char*>(edges);
  if (edges != nullptr &&
      std::any_of(bytes, bytes + count * edge_size, [](char byte) { return byte != 0; })) {
    return refuse(runtime_api(), call.name(), "takes no edge data in %");
  }
  return call(arguments...);
}

/// Makes a query that has no edge data, and reports ordinary edges. `count` comes in as the room.
template <class... Arguments>
status reporting_ordinary_edges(ptr edges, ptr count, Import& call, Arguments... arguments) {
  const u64 room = edges != nullptr && count != nullptr ? *static_cast<u64*>(count) : 0;
  const status result = call(arguments..., count);
  if (result == status::success && room != 0) {
    std::memset(edges, 0, std::min(room, *static_cast<u64*>(count)) * edge_size);
  }
  return result;
}

inline status graph_add_node(ptr node, ptr graph, ptr dependencies, ptr edges, u64 count,
                             ptr parameters) {
  static Import call("cudaGraphAddNode");
  return with_ordinary_edges(edges, count, call, node, graph, dependencies, count, parameters);
}

inline status graph_add_dependencies(ptr graph, ptr from, ptr to, ptr edges, u64 count) {
  static Import call("cudaGraphAddDependencies");
  return with_ordinary_edges(edges, count, call, graph, from, to, count);
}

inline status graph_remove_dependencies(ptr graph, ptr from, ptr to, ptr edges, u64 count) {
  static Import call("cudaGraphRemoveDependencies");
  return with_ordinary_edges(edges, count, call, graph, from, to, count);
}

inline status graph_get_edges(ptr graph, ptr from, ptr to, ptr edges, ptr count) {
  static Import call("cudaGraphGetEdges");
  return reporting_ordinary_edges(edges, count, call, graph, from, to);
}

inline status node_get_dependencies(ptr node, ptr nodes, ptr edges, ptr count) {
  static Import call("cudaGraphNodeGetDependencies");
  return reporting_ordinary_edges(edges, count, call, node, nodes);
}

inline status node_get_dependents(ptr node, ptr nodes, ptr edges, ptr count) {
  static Import call("cudaGraphNodeGetDependentNodes");
  return reporting_ordinary_edges(edges, count, call, node, nodes);
}

template <DefaultStream stream_kind>
status get_capture_info(ptr stream, ptr state, ptr id, ptr graph, ptr dependencies, ptr edges,
                        ptr count) {
  static Import call(
      named<stream_kind>("cudaStreamGetCaptureInfo_v2", "cudaStreamGetCaptureInfo_v2_ptsz"));
  if (edges == nullptr) return call(stream, state, id, graph, dependencies, count);
  // The caller gets a view that it does not own. Never written, these zeros take no memory.
  constexpr u64 most_edges = 8192;
  static std::array<u64, most_edges * edge_size / sizeof(u64)> ordinary_edges;
  u64 found = 0;
  const status result = call(stream, state, id, graph, dependencies, &found);
  if (result != status::success) return result;
  if (found > most_edges) return refuse(runtime_api(), call.name(), "gives no edge data in %");
  *static_cast<ptr*>(edges) = found != 0 ? ordinary_edges.data() : nullptr;
  if (count != nullptr) *static_cast<u64*>(count) = found;
  return result;
}

template <DefaultStream stream_kind>
status update_capture_dependencies(ptr stream, ptr dependencies, ptr edges, u64 count, u32 flags) {
  static Import call(named<stream_kind>("cudaStreamUpdateCaptureDependencies",
                                        "cudaStreamUpdateCaptureDependencies_ptsz"));
  return with_ordinary_edges(edges, count, call, stream, dependencies, count, flags);
}

}  // namespace softcu::link::adapters
