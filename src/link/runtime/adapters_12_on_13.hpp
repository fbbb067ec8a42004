// CUDA 12's prototypes, on a CUDA 13 runtime.
#pragma once

#include <memory>
#include <new>

#include "link/runtime/import.hpp"
#include "link/runtime/memory_location.hpp"

namespace softcu::link::adapters {

constexpr void* no_edge_data = nullptr;

inline status mem_advise(ptr memory, u64 size, i32 advice, i32 device) {
  static Import call("cudaMemAdvise");
  // CUDA 12 ignores the device for these, so callers pass anything.
  constexpr i32 set_read_mostly = layouts::value_of("cudaMemAdviseSetReadMostly");
  constexpr i32 unset_read_mostly = layouts::value_of("cudaMemAdviseUnsetReadMostly");
  constexpr i32 unset_preferred = layouts::value_of("cudaMemAdviseUnsetPreferredLocation");
  const bool ignores_device =
      advice == set_read_mostly || advice == unset_read_mostly || advice == unset_preferred;
  return call(memory, size, advice, location_of(ignores_device ? cpu_device_id : device));
}

template <DefaultStream stream_kind>
status mem_prefetch(ptr memory, u64 size, i32 device, ptr stream) {
  static Import call(named<stream_kind>("cudaMemPrefetchAsync", "cudaMemPrefetchAsync_ptsz"));
  return call(memory, size, location_of(device), u32{0}, stream);
}

/// CUDA 13 does not say which copy failed. SIZE_MAX is CUDA 12's "no copy in particular".
inline status blame_no_copy(status result, ptr failed_index) {
  if (result != status::success && failed_index != nullptr)
    *static_cast<u64*>(failed_index) = ~u64{0};
  return result;
}

template <DefaultStream stream_kind>
status memcpy_batch(ptr targets, ptr sources, ptr sizes, u64 count, ptr attributes, ptr indices,
                    u64 attribute_count, ptr failed_index, ptr stream) {
  static Import call(named<stream_kind>("cudaMemcpyBatchAsync", "cudaMemcpyBatchAsync_ptsz"));
  return blame_no_copy(
      call(targets, sources, sizes, count, attributes, indices, attribute_count, stream),
      failed_index);
}

template <DefaultStream stream_kind>
status memcpy_3d_batch(u64 count, ptr copies, ptr failed_index, u64 flags, ptr stream) {
  static Import call(named<stream_kind>("cudaMemcpy3DBatchAsync", "cudaMemcpy3DBatchAsync_ptsz"));
  return blame_no_copy(call(count, copies, flags, stream), failed_index);
}

inline status graph_add_node(ptr node, ptr graph, ptr dependencies, u64 count, ptr parameters) {
  static Import call("cudaGraphAddNode");
  return call(node, graph, dependencies, no_edge_data, count, parameters);
}

inline status graph_add_dependencies(ptr graph, ptr from, ptr to, u64 count) {
  static Import call("cudaGraphAddDependencies");
  return call(graph, from, to, no_edge_data, count);
}

inline status graph_remove_dependencies(ptr graph, ptr from, ptr to, u64 count) {
  static Import call("cudaGraphRemoveDependencies");
  return call(graph, from, to, no_edge_data, count);
}

inline status graph_get_edges(ptr graph, ptr from, ptr to, ptr count) {
  static Import call("cudaGraphGetEdges");
  return call(graph, from, to, no_edge_data, count);
}

inline status node_get_dependencies(ptr node, ptr nodes, ptr count) {
  static Import call("cudaGraphNodeGetDependencies");
  return call(node, nodes, no_edge_data, count);
}

inline status node_get_dependents(ptr node, ptr nodes, ptr count) {
  static Import call("cudaGraphNodeGetDependentNodes");
  return call(node, nodes, no_edge_data, count);
}

template <DefaultStream stream_kind>
status get_capture_info_v2(ptr stream, ptr state, ptr id, ptr graph, ptr dependencies, ptr count) {
  static Import call(
      named<stream_kind>("cudaStreamGetCaptureInfo", "cudaStreamGetCaptureInfo_ptsz"));
  return call(stream, state, id, graph, dependencies, no_edge_data, count);
}

template <DefaultStream stream_kind>
status get_capture_info(ptr stream, ptr state, ptr id) {
  return get_capture_info_v2<stream_kind>(stream, state, id, nullptr, nullptr, nullptr);
}

template <DefaultStream stream_kind>
status update_capture_dependencies(ptr stream, ptr dependencies, u64 count, u32 flags) {
  static Import call(named<stream_kind>("cudaStreamUpdateCaptureDependencies",
                                        "cudaStreamUpdateCaptureDependencies_ptsz"));
  return call(stream, dependencies, no_edge_data, count, flags);
}

/// The plain semaphore calls of CUDA 12 take arrays of the structs from before CUDA 11.2.
inline status with_widened_array(Import& call, const layouts::Conversion& widen, std::size_t stride,
                                 ptr semaphores, ptr parameters, u32 count, ptr stream) {
  if (parameters == nullptr) return call(semaphores, parameters, count, stream);
  const std::unique_ptr<char[]> wide(new (std::nothrow) char[widen.size() * count]);
  constexpr status out_of_memory{layouts::value_of("cudaErrorMemoryAllocation")};
  if (!wide) return out_of_memory;
  for (std::size_t index = 0; index < count; ++index) {
    widen(static_cast<char*>(parameters) + index * stride, &wide[index * widen.size()]);
  }
  return call(semaphores, static_cast<ptr>(wide.get()), count, stream);
}

constexpr layouts::Layout old_signal = {"cudaExternalSemaphoreSignalParams_v1", 12};
constexpr layouts::Layout old_wait = {"cudaExternalSemaphoreWaitParams_v1", 12};
constexpr layouts::Conversion widen_signal(old_signal, {"cudaExternalSemaphoreSignalParams", 13});
constexpr layouts::Conversion widen_wait(old_wait, {"cudaExternalSemaphoreWaitParams", 13});

template <DefaultStream stream_kind>
status signal_semaphores(ptr semaphores, ptr parameters, u32 count, ptr stream) {
  static Import call(named<stream_kind>("cudaSignalExternalSemaphoresAsync",
                                        "cudaSignalExternalSemaphoresAsync_ptsz"));
  constexpr std::size_t stride = old_signal.size();
  return with_widened_array(call, widen_signal, stride, semaphores, parameters, count, stream);
}

template <DefaultStream stream_kind>
status wait_semaphores(ptr semaphores, ptr parameters, u32 count, ptr stream) {
  static Import call(named<stream_kind>("cudaWaitExternalSemaphoresAsync",
                                        "cudaWaitExternalSemaphoresAsync_ptsz"));
  constexpr std::size_t stride = old_wait.size();
  return with_widened_array(call, widen_wait, stride, semaphores, parameters, count, stream);
}

}  // namespace softcu::link::adapters
