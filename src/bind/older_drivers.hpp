// Adapters that implement the newest versions of the driver's functions with their older versions,
// where the arguments allow it. api/cuda_driver.overlay says which adapter serves which symbol.
// They are used only if the driver lacks the symbol itself.
#pragma once

#include "bind/driver.hpp"
#include "bind/graph_edges.hpp"
#include "bind/lazy_function.hpp"

namespace softcu::bind::older_drivers {

using driver::value_of;

struct LoadedDriver {
  static void* find(const Symbol& symbol) noexcept;
  static status refuse(const Symbol& symbol, std::string_view reason) noexcept;
};

template <class Signature>
struct Older : LazyFunction<LoadedDriver, Signature> {
  explicit constexpr Older(Function<Signature> function)
      : LazyFunction<LoadedDriver, Signature>(function) {}
};

/// Picks the function or its _ptsz variant. Use it in a template with a `stream_kind` parameter.
#define SOFTCU_OLDER(name) (stream_kind == legacy ? driver::name() : driver::name##_ptsz())

static_assert(driver::layout_of("CUgraphEdgeData_st").size == edge_size);

template <class Value>
Value field_of(ptr object, Field field) {
  Value value{};
  if (object != nullptr)
    std::memcpy(&value, static_cast<char*>(object) + field.offset, sizeof value);
  return value;
}

inline status create_context(ptr context, ptr parameters, u32 flags, i32 device) {
  static Older plain(driver::cuCtxCreate_v2());
  static Older with_affinity(driver::cuCtxCreate_v3());
  constexpr Layout layout = driver::layout_of("CUctxCreateParams_st");
  constexpr Field list = layout.field("execAffinityParams");
  constexpr Field size = layout.field("numExecAffinityParams");
  constexpr Field graphics = layout.field("cigParams");
  if (field_of<ptr>(parameters, graphics) != nullptr)
    return plain.refuse("cannot share a context with graphics in");
  const auto count = field_of<i32>(parameters, size);
  return count == 0 ? plain(context, flags, device)
                    : with_affinity(context, field_of<ptr>(parameters, list), count, flags, device);
}

/// Makes `context` current around a call that works only on the current context. A null `context`
/// means the one that is current already.
template <class Call, class... Arguments>
status in_context(ptr context, Call& call, Arguments... arguments) {
  static Older push(driver::cuCtxPushCurrent_v2());
  static Older pop(driver::cuCtxPopCurrent_v2());
  if (context == nullptr) return call(arguments...);
  if (const status pushed = push(context); pushed != status::success) return pushed;
  const status result = call(arguments...);
  pop(&context);
  return result;
}

inline status context_get_device(ptr device, ptr context) {
  static Older call(driver::cuCtxGetDevice());
  return in_context(context, call, device);
}

inline status context_synchronize(ptr context) {
  static Older call(driver::cuCtxSynchronize());
  return in_context(context, call);
}

template <DefaultStream stream_kind>
status stream_get_context(ptr stream, ptr context, ptr green_context) {
  static Older call(SOFTCU_OLDER(cuStreamGetCtx));
  static Older get_green(driver::cuStreamGetGreenCtx());
  if (green_context != nullptr) *static_cast<ptr*>(green_context) = nullptr;
  const status result = call(stream, context);
  const bool may_be_green = green_context != nullptr && stream != nullptr && get_green.exists();
  return result == status::success && may_be_green ? get_green(stream, green_context) : result;
}

/// Converts a CUmemLocation to the device number that older functions take, and calls `use` with
/// it. Refuses a location that no device number can express, such as a NUMA node.
template <class Call, class Use>
status with_device(record<u32[2]> location, Call& call, Use use) {
  constexpr u32 on_device = value_of("CU_MEM_LOCATION_TYPE_DEVICE");
  constexpr u32 on_host = value_of("CU_MEM_LOCATION_TYPE_HOST");
  constexpr i32 cpu = value_of("CU_DEVICE_CPU");
  constexpr i32 invalid = value_of("CU_DEVICE_INVALID");
  const u32 type = location.elements[0];
  if (type > on_host) return call.refuse("can name only a device or the host in");
  // An invalid location becomes CU_DEVICE_INVALID, which the driver rejects if the call uses it.
  return use(type == on_device ? static_cast<i32>(location.elements[1])
             : type == on_host ? cpu
                               : invalid);
}

inline status advise(u64 memory, u64 size, i32 advice, record<u32[2]> location) {
  static Older call(driver::cuMemAdvise());
  return with_device(location, call,
                     [&](i32 device) { return call(memory, size, advice, device); });
}

template <DefaultStream stream_kind>
status prefetch(u64 memory, u64 size, record<u32[2]> location, u32 flags, ptr stream) {
  static Older call(SOFTCU_OLDER(cuMemPrefetchAsync));
  if (flags != 0) return call.refuse("takes no flags in");
  return with_device(location, call,
                     [&](i32 device) { return call(memory, size, device, stream); });
}

template <DefaultStream stream_kind>
status copy_batch(ptr to, ptr from, ptr sizes, u64 count, ptr hints, ptr starts, u64 hint_count,
                  ptr stream) {
  static Older call(SOFTCU_OLDER(cuMemcpyBatchAsync));
  u64 failed = 0;
  return call(to, from, sizes, count, hints, starts, hint_count, &failed, stream);
}

template <DefaultStream stream_kind>
status copy_3d_batch(u64 count, ptr copies, u64 flags, ptr stream) {
  static Older call(SOFTCU_OLDER(cuMemcpy3DBatchAsync));
  u64 failed = 0;
  return call(count, copies, &failed, flags, stream);
}

template <DefaultStream stream_kind>
status launch_host_function(ptr stream, ptr function, ptr data, u32 mode) {
  static Older call(SOFTCU_OLDER(cuLaunchHostFunc));
  constexpr u32 blocking = value_of("CU_HOST_TASK_BLOCKING");
  return mode == blocking ? call(stream, function, data) : call.refuse("can only block in");
}

inline status add_node(ptr node, ptr graph, ptr after, ptr edges, u64 count, ptr parameters) {
  static Older call(driver::cuGraphAddNode());
  return with_ordinary_edges(edges, count, call, node, graph, after, count, parameters);
}

template <bool adds>
status change_edges(ptr graph, ptr from, ptr to, ptr edges, u64 count) {
  static Older call(adds ? driver::cuGraphAddDependencies() : driver::cuGraphRemoveDependencies());
  return with_ordinary_edges(edges, count, call, graph, from, to, count);
}

inline status get_edges(ptr graph, ptr from, ptr to, ptr edges, ptr count) {
  static Older call(driver::cuGraphGetEdges());
  return reporting_ordinary_edges(edges, count, call, graph, from, to);
}

template <bool are_earlier>
status get_neighbours(ptr node, ptr nodes, ptr edges, ptr count) {
  static Older call(are_earlier ? driver::cuGraphNodeGetDependencies()
                                : driver::cuGraphNodeGetDependentNodes());
  return reporting_ordinary_edges(edges, count, call, node, nodes);
}

template <DefaultStream stream_kind>
status get_capture(ptr stream, ptr state, ptr id, ptr graph, ptr nodes, ptr edges, ptr count) {
  static Older call(SOFTCU_OLDER(cuStreamGetCaptureInfo_v2));
  return showing_ordinary_edges(edges, count, call, stream, state, id, graph, nodes);
}

template <DefaultStream stream_kind>
status update_capture(ptr stream, ptr nodes, ptr edges, u64 count, u32 flags) {
  static Older call(SOFTCU_OLDER(cuStreamUpdateCaptureDependencies));
  return with_ordinary_edges(edges, count, call, stream, nodes, count, flags);
}

#undef SOFTCU_OLDER

/// Finds a symbol's adapter by name at run time, as the Python bindings must; null if it has none.
Adapters adapters_for(std::string_view name);

}  // namespace softcu::bind::older_drivers
