// Adapters that let a program built for CUDA 12 call a CUDA 13 runtime.
#pragma once

#include <memory>
#include <new>

#include "link/runtime/memory_location.hpp"
#include "link/runtime/struct_adapters.hpp"

namespace softcu::link::adapters {

constexpr Major<13> on_13;
constexpr void* no_edge_data = nullptr;

constexpr Attribute properties_that_13_lacks[] = {
    attribute("clockRate", "cudaDevAttrClockRate"),
    attribute("deviceOverlap", "cudaDevAttrGpuOverlap"),
    attribute("kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout"),
    attribute("computeMode", "cudaDevAttrComputeMode"),
    attribute("maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth"),
    attribute("memoryClockRate", "cudaDevAttrMemoryClockRate"),
    attribute("singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio"),
    attribute("cooperativeMultiDeviceLaunch", "cudaDevAttrCooperativeMultiDeviceLaunch"),
};

/// In CUDA 12, cudaGetDeviceProperties fills CUDA 11's struct, and cudaGetDeviceProperties_v2 fills
/// CUDA 12's. `struct_major` says which.
template <int struct_major>
status get_device_properties(ptr properties, i32 device) {
  static Import call(cudart::cudaGetDeviceProperties(on_13));
  static constexpr Conversion convert = conversion("cudaDeviceProp", 13, struct_major);
  return get_properties(call, convert, properties_that_13_lacks, properties, device);
}

inline status mem_advise(ptr memory, u64 size, i32 advice, i32 device) {
  static Import call(cudart::cudaMemAdvise(on_13));
  // CUDA 12 ignores the device for these kinds of advice, so callers may pass an invalid one.
  constexpr i32 set_read_mostly = value_of("cudaMemAdviseSetReadMostly");
  constexpr i32 unset_read_mostly = value_of("cudaMemAdviseUnsetReadMostly");
  constexpr i32 unset_preferred = value_of("cudaMemAdviseUnsetPreferredLocation");
  const bool ignores_device =
      advice == set_read_mostly || advice == unset_read_mostly || advice == unset_preferred;
  return call(memory, size, advice, location_of(ignores_device ? cpu_device_id : device));
}

template <DefaultStream stream_kind>
status mem_prefetch(ptr memory, u64 size, i32 device, ptr stream) {
  static Import call(SOFTCU_FOR_STREAM(cudaMemPrefetchAsync, on_13));
  return call(memory, size, location_of(device), u32{0}, stream);
}

/// CUDA 13 does not report which copy in a batch failed, so this reports SIZE_MAX, which in CUDA 12
/// means that the error belongs to no particular copy.
inline status blame_no_copy(status result, ptr failed_index) {
  if (result != status::success && failed_index != nullptr)
    *static_cast<u64*>(failed_index) = ~u64{0};
  return result;
}

template <DefaultStream stream_kind>
status memcpy_batch(ptr targets, ptr sources, ptr sizes, u64 count, ptr attributes, ptr indices,
                    u64 attribute_count, ptr failed_index, ptr stream) {
  static Import call(SOFTCU_FOR_STREAM(cudaMemcpyBatchAsync, on_13));
  return blame_no_copy(
      call(targets, sources, sizes, count, attributes, indices, attribute_count, stream),
      failed_index);
}

template <DefaultStream stream_kind>
status memcpy_3d_batch(u64 count, ptr copies, ptr failed_index, u64 flags, ptr stream) {
  static Import call(SOFTCU_FOR_STREAM(cudaMemcpy3DBatchAsync, on_13));
  return blame_no_copy(call(count, copies, flags, stream), failed_index);
}

inline status graph_add_node(ptr node, ptr graph, ptr dependencies, u64 count, ptr parameters) {
  static Import call(cudart::cudaGraphAddNode(on_13));
  return call(node, graph, dependencies, no_edge_data, count, parameters);
}

inline status graph_add_dependencies(ptr graph, ptr from, ptr to, u64 count) {
  static Import call(cudart::cudaGraphAddDependencies(on_13));
  return call(graph, from, to, no_edge_data, count);
}

inline status graph_remove_dependencies(ptr graph, ptr from, ptr to, u64 count) {
  static Import call(cudart::cudaGraphRemoveDependencies(on_13));
  return call(graph, from, to, no_edge_data, count);
}

inline status graph_get_edges(ptr graph, ptr from, ptr to, ptr count) {
  static Import call(cudart::cudaGraphGetEdges(on_13));
  return call(graph, from, to, no_edge_data, count);
}

inline status node_get_dependencies(ptr node, ptr nodes, ptr count) {
  static Import call(cudart::cudaGraphNodeGetDependencies(on_13));
  return call(node, nodes, no_edge_data, count);
}

inline status node_get_dependents(ptr node, ptr nodes, ptr count) {
  static Import call(cudart::cudaGraphNodeGetDependentNodes(on_13));
  return call(node, nodes, no_edge_data, count);
}

template <DefaultStream stream_kind>
status get_capture_info_v2(ptr stream, ptr state, ptr id, ptr graph, ptr dependencies, ptr count) {
  static Import call(SOFTCU_FOR_STREAM(cudaStreamGetCaptureInfo, on_13));
  return call(stream, state, id, graph, dependencies, no_edge_data, count);
}

template <DefaultStream stream_kind>
status get_capture_info(ptr stream, ptr state, ptr id) {
  return get_capture_info_v2<stream_kind>(stream, state, id, nullptr, nullptr, nullptr);
}

template <DefaultStream stream_kind>
status update_capture_dependencies(ptr stream, ptr dependencies, u64 count, u32 flags) {
  static Import call(SOFTCU_FOR_STREAM(cudaStreamUpdateCaptureDependencies, on_13));
  return call(stream, dependencies, no_edge_data, count, flags);
}

/// CUDA 12's semaphore functions without a _v2 suffix take arrays of the smaller structs from
/// before CUDA 11.2. This converts such an array to CUDA 13's structs, and makes the call.
template <class Call>
status with_widened_array(Call& call, const Conversion& widen, std::size_t stride, ptr semaphores,
                          ptr parameters, u32 count, ptr stream) {
  if (parameters == nullptr) return call(semaphores, parameters, count, stream);
  const std::unique_ptr<char[]> wide(new (std::nothrow) char[widen.size() * count]);
  constexpr status out_of_memory{value_of("cudaErrorMemoryAllocation")};
  if (!wide) return out_of_memory;
  for (std::size_t index = 0; index < count; ++index) {
    widen(static_cast<char*>(parameters) + index * stride, &wide[index * widen.size()]);
  }
  return call(semaphores, static_cast<ptr>(wide.get()), count, stream);
}

constexpr Layout old_signal = layout_of("cudaExternalSemaphoreSignalParams_v1", 12);
constexpr Layout old_wait = layout_of("cudaExternalSemaphoreWaitParams_v1", 12);
constexpr Conversion widen_signal(old_signal, layout_of("cudaExternalSemaphoreSignalParams", 13));
constexpr Conversion widen_wait(old_wait, layout_of("cudaExternalSemaphoreWaitParams", 13));

template <DefaultStream stream_kind>
status signal_semaphores(ptr semaphores, ptr parameters, u32 count, ptr stream) {
  static Import call(SOFTCU_FOR_STREAM(cudaSignalExternalSemaphoresAsync, on_13));
  constexpr std::size_t stride = old_signal.size;
  return with_widened_array(call, widen_signal, stride, semaphores, parameters, count, stream);
}

template <DefaultStream stream_kind>
status wait_semaphores(ptr semaphores, ptr parameters, u32 count, ptr stream) {
  static Import call(SOFTCU_FOR_STREAM(cudaWaitExternalSemaphoresAsync, on_13));
  constexpr std::size_t stride = old_wait.size;
  return with_widened_array(call, widen_wait, stride, semaphores, parameters, count, stream);
}

}  // namespace softcu::link::adapters
